provider "guard" {
  aws_region = "us-east-1"

  aws {
    allowed_account_ids = ["222222222222"]

    assume_role_with_web_identity {
      role_arn                = "arn:aws:iam::111111111111:role/ci"
      web_identity_token_file = var.token_file
    }

    assume_role {
      role_arn = "arn:aws:iam::222222222222:role/network"
    }
  }
}

resource "guard_availability_zones" "this" {
  size = 2
}

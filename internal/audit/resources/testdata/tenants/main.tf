provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

module "tenant" {
  source   = "./tenant"
  for_each = toset(["bob"])
  name     = each.key
}

module "dave" {
  source = "./tenant"
  name   = "dave"
}

module "erin_eu" {
  source = "./tenant"
  name   = "erin"
}

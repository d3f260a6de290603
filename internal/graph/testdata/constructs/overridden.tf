locals {
  overridden = terraform_data.a.id
}

resource "terraform_data" "overridden_local" {
  input = local.overridden
}

resource "terraform_data" "overridden_argument" {
  input            = terraform_data.a.id
  triggers_replace = terraform_data.value.id
}

resource "terraform_data" "overridden_provisioner" {
  provisioner "local-exec" {
    command = "true ${terraform_data.a.id}"
  }
}

resource "terraform_data" "overridden_trigger" {
  lifecycle {
    replace_triggered_by = [terraform_data.a]
  }
}

resource "guard_anchor" "overridden_block" {
  provider = guard.other
  dynamic "wait_for" {
    for_each = slice([terraform_data.value.id], 0, 0)
    content {}
  }
}

resource "terraform_data" "overridden_by_json" {
  input = terraform_data.a.id
}

module "overridden" {
  source = "./pair"
  x      = terraform_data.a.id
}

locals {
  overridden = terraform_data.b.id
}

resource "terraform_data" "overridden_argument" {
  input = terraform_data.b.id
}

resource "terraform_data" "overridden_provisioner" {
  provisioner "local-exec" {
    command = "true"
  }
}

resource "terraform_data" "overridden_trigger" {
  lifecycle {
    replace_triggered_by = [terraform_data.b]
  }
}

resource "guard_anchor" "overridden_block" {
  provider = guard.plain
  wait_for {
    tcp = "127.0.0.1:1"
  }
}

module "overridden" {
  x = terraform_data.b.id
}

terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

resource "terraform_data" "a" {}

resource "terraform_data" "b" {}

resource "terraform_data" "one" {
  count = true ? 1 : 0
  input = terraform_data.a.id
}

resource "terraform_data" "many" {
  count = 2
  input = terraform_data.b.id
}

resource "terraform_data" "none" {
  count = 0
  input = terraform_data.a.id
}

locals {
  near = terraform_data.a.id
  far  = "x${local.near}"
  _    = { near = terraform_data.b.id }
}

data "terraform_remote_state" "between" {
  count   = 0
  backend = terraform_data.a.id
}

resource "terraform_data" "by_local" {
  input = local.far
}

resource "terraform_data" "by_odd_local" {
  input = local._
}

resource "terraform_data" "by_prefix" {
  input = resource.terraform_data.a.id
}

resource "terraform_data" "by_data" {
  input = data.terraform_remote_state.between
}

resource "terraform_data" "by_only_instance" {
  input = terraform_data.one[0].id
}

resource "terraform_data" "by_splat" {
  input = terraform_data.many[*].id
}

resource "terraform_data" "by_computed_key" {
  count = 2
  input = terraform_data.many[count.index].id
}

resource "terraform_data" "by_no_instance" {
  input = terraform_data.none
}

resource "terraform_data" "by_depends_on" {
  depends_on = [terraform_data.a]
}

resource "terraform_data" "by_count" {
  count = length([terraform_data.a.id])
}

resource "terraform_data" "by_for_each" {
  for_each = { x = terraform_data.b.id }
}

resource "terraform_data" "by_untaken_branch" {
  input = true ? "" : terraform_data.a.id
}

resource "terraform_data" "by_template" {
  input = <<-EOT
    %{for x in [terraform_data.a.id]}${x}%{endfor}
  EOT
}

resource "terraform_data" "by_escape" {
  _ {
    input = terraform_data.a.id
  }
}

resource "terraform_data" "not_by_for_variable" {
  input = [for terraform_data in [{ a = 1 }] : terraform_data.a]
}

resource "terraform_data" "not_by_text" {
  input = "terraform_data.a.id $${terraform_data.b.id}" # terraform_data.a
}

resource "terraform_data" "by_provisioner" {
  provisioner "local-exec" {
    command = "true ${self.id} ${terraform_data.a.id}"
    connection {
      host = terraform_data.b.id
    }
  }
}

resource "terraform_data" "by_connection" {
  connection {
    host = terraform_data.a.id
  }
}

resource "terraform_data" "by_conditions" {
  lifecycle {
    precondition {
      condition     = terraform_data.a.id != ""
      error_message = "No."
    }
    postcondition {
      condition     = self.id != ""
      error_message = terraform_data.b.id
    }
  }
}

resource "terraform_data" "by_trigger" {
  lifecycle {
    replace_triggered_by = [terraform_data.a.id]
  }
}

resource "terraform_data" "by_ignored_argument" {
  input = terraform_data.a.id
  lifecycle {
    ignore_changes = [input]
  }
}

resource "guard_anchor" "by_dynamic" {
  provider = guard.plain
  dynamic "wait_for" {
    for_each = slice([terraform_data.a.id], 0, 0)
    content {
      tcp = "${wait_for.value}:${terraform_data.b.id}"
    }
  }
}

resource "terraform_data" "value" {}

resource "guard_anchor" "not_by_iterator" {
  provider = guard.plain
  dynamic "wait_for" {
    for_each = slice([terraform_data.a.id], 0, 0)
    iterator = terraform_data
    content {
      tcp = terraform_data.value
    }
  }
}

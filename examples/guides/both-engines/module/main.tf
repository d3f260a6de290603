terraform {
  required_version = ">= 1.8"
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

variable "subnet" {
  type    = string
  default = "10.0.1.0/24"
}

variable "name_template" {
  type    = string
  default = "$${lower(team)}-$${replace(subnet, \"/[./]/\", \"-\")}"
}

resource "terraform_data" "subnet" {
  input = provider::guard::templatestring(var.name_template, { team = "Web", subnet = var.subnet })

  lifecycle {
    precondition {
      condition     = provider::guard::cidrcontains("10.0.0.0/16", var.subnet)
      error_message = "The subnet must lie within 10.0.0.0/16."
    }
  }
}

output "name" {
  value = terraform_data.subnet.output
}

# Stands in for a module that looks up a subnet by its name.

terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

variable "subnet_name" {
  type = string
}

data "guard_check" "subnet" {
  value = var.subnet_name
}

terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

variable "x" {}

provider "guard" {
  mode = ["enforce", var.x][0]
}

resource "guard_anchor" "this" {}

module "below" {
  source = "../user"
}

terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

module "network" {
  source  = "registry.example.com/acme/network/aws"
  version = "1.2.0"
}

data "guard_module_lock" "this" {}

terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

module "below" {
  source    = "../user"
  providers = { guard = guard }
}

terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

resource "guard_anchor" "this" {}

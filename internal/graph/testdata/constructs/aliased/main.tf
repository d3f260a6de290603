terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard", configuration_aliases = [guard.extra] }
  }
}

resource "guard_anchor" "default" {}

resource "guard_anchor" "extra" {
  provider = guard.extra
}

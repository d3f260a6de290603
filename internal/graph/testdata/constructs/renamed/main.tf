terraform {
  required_providers {
    sentry = { source = "terraformproviderguard/guard" }
  }
}

resource "guard_anchor" "this" {
  provider = sentry
}

module "below" {
  source = "../user"
}

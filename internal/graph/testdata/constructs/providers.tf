provider "guard" {
  mode = ["enforce", terraform_data.a.id][0]
}

provider "guard" {
  alias = "other"
  mode  = ["enforce", terraform_data.b.id][0]
}

provider "guard" {
  alias = "by_local"
  mode  = ["enforce", local.past_one][0]
}

provider "guard" {
  alias = "plain"
}

locals {
  past_one = terraform_data.one[0].id
}

resource "guard_anchor" "by_default_provider" {}

resource "guard_anchor" "by_alias" {
  provider = guard.other
}

resource "guard_anchor" "by_provider_and_local" {
  provider = guard.by_local
}

module "inherits" {
  source = "./user"
}

module "passed" {
  source    = "./user"
  providers = { guard = guard.other }
}

module "renamed" {
  source = "./renamed"
}

module "aliased" {
  source    = "./aliased"
  providers = { guard.extra = guard.other }
}

module "own" {
  source = "./own"
  x      = terraform_data.value.id
}

module "relayed" {
  source    = "./relay"
  providers = { guard = guard.other }
}

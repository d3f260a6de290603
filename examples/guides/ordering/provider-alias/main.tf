module "network" {
  source = "../modules/network"
}

resource "guard_anchor" "region" {
  value      = "us-east-1"
  depends_on = [module.network.nat_route_id]
}

# Go through a local: some engines drop a provider's direct dependency on an anchor that has no change.
locals {
  region_after_network = guard_anchor.region.value
}

provider "aws" {
  alias  = "after_network"
  region = local.region_after_network
}

module "registry" {
  source    = "../modules/registry"
  providers = { aws = aws.after_network }
}

data "guard_order" "network_first" {
  first = ["module.network"]
  then  = ["module.registry"]
}

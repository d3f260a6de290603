module "network" {
  source = "../modules/network"
}

resource "guard_anchor" "network" {
  triggers = { route = module.network.nat_route_id }
}

module "lookup" {
  source      = "../modules/lookup"
  subnet_name = provider::guard::defer("private", guard_anchor.network.ready)
}

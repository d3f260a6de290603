module "network" {
  source = "../modules/network"
}

resource "guard_anchor" "egress" {
  value      = module.network.subnet_ids
  depends_on = [module.network.nat_route_id]

  # Wait again when the route is replaced.
  triggers     = { route = module.network.nat_route_id }
  create_delay = "100ms"
}

module "cluster" {
  source     = "../modules/cluster"
  subnet_ids = guard_anchor.egress.value
}

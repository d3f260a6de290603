module "network" {
  source = "../modules/network"
}

module "cluster" {
  source     = "../modules/cluster"
  subnet_ids = provider::guard::after(module.network.subnet_ids, module.network.nat_route_id)
}

module "network" {
  source = "../modules/network"
}

module "cluster" {
  source     = "../modules/cluster"
  subnet_ids = [module.network.subnet_ids, module.network.nat_route_id][0]
}

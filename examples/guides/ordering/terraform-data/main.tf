module "network" {
  source = "../modules/network"
}

resource "terraform_data" "egress" {
  input      = module.network.subnet_ids
  depends_on = [module.network.nat_route_id]
}

module "cluster" {
  source     = "../modules/cluster"
  subnet_ids = terraform_data.egress.input
}

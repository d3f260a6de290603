# A network and a cluster. terraform_data stands in for the cloud's resources, so this runs anywhere.

variable "zones" {
  type    = list(string)
  default = ["use1-az1", "use1-az2"]
}

variable "nat_gateways" {
  type    = number
  default = 1
}

module "vpc" {
  source       = "./modules/vpc"
  cidr         = "10.0.0.0/16"
  zones        = var.zones
  nat_gateways = var.nat_gateways
}

# The subnets stay known at plan, but whatever reads them here waits for the NAT gateways.
resource "guard_anchor" "egress" {
  value    = module.vpc.subnet_cidrs
  triggers = { gateways = join(",", module.vpc.nat_gateway_ids) }
}

resource "terraform_data" "node_group" {
  for_each = guard_anchor.egress.value
}

# cidrcontains is built into OpenTofu only. This one works on Terraform too.
output "bastion_zone" {
  value = one([for zone, cidr in module.vpc.subnet_cidrs : zone if provider::guard::cidrcontains(cidr, "10.0.1.7")])
}

variable "cidr" {
  type = string
}

variable "zones" {
  type = list(string)
}

variable "nat_gateways" {
  type = number
}

resource "guard_check" "inputs" {
  assert {
    condition     = var.nat_gateways <= length(var.zones)
    error_message = <<-END
      ${var.nat_gateways} NAT gateways do not fit in ${length(var.zones)} zones
      A zone has one at most. Lower nat_gateways, or add a zone.
    END
  }

  value = var.cidr
}

resource "terraform_data" "vpc" {
  input = guard_check.inputs.value
}

# This depends_on would defer a data source inside the module until apply.
module "subnets" {
  source     = "./subnets"
  cidr       = var.cidr
  zones      = var.zones
  depends_on = [terraform_data.vpc]
}

resource "terraform_data" "nat_gateway" {
  count      = var.nat_gateways
  depends_on = [module.subnets]
}

output "subnet_cidrs" {
  value = module.subnets.cidrs
}

output "nat_gateway_ids" {
  value = terraform_data.nat_gateway[*].id
}

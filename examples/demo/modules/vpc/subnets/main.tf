variable "cidr" {
  type = string
}

variable "zones" {
  type = list(string)
}

resource "guard_availability_zones" "this" {
  region = "us-east-1"
  zones  = var.zones
}

locals {
  cidrs = { for i, zone in guard_availability_zones.this.selected : zone => cidrsubnet(var.cidr, 8, i) }
}

resource "terraform_data" "subnet" {
  for_each         = local.cidrs
  triggers_replace = each.value
}

output "cidrs" {
  value = local.cidrs
}

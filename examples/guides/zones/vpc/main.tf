provider "aws" {
  region = var.region
}

provider "guard" {
  aws_region = var.region

  aws {}
}

resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

module "subnets" {
  source = "./subnets"

  vpc_id     = aws_vpc.this.id
  cidr_block = aws_vpc.this.cidr_block
  zones      = var.zones
  zone_count = var.zone_count
  exclude    = var.retired_zones
  tiers      = var.tiers

  # This would defer a data source in the module to apply.
  depends_on = [aws_vpc.this]
}

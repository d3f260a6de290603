resource "guard_availability_zones" "this" {
  zones          = var.zones
  size           = var.zone_count
  exclude        = var.exclude
  services       = ["eks"]
  instance_types = ["m5.large"]
}

resource "guard_subnets" "this" {
  cidr_blocks = [var.cidr_block]
  zones       = guard_availability_zones.this.ids
  tiers       = var.tiers
}

resource "aws_subnet" "this" {
  for_each = guard_subnets.this.subnets

  vpc_id               = var.vpc_id
  availability_zone_id = each.value.zone
  cidr_block           = each.value.cidr_block
}

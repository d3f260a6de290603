resource "guard_availability_zones" "this" {
  zones          = var.zones
  size           = var.zone_count
  exclude        = var.exclude
  services       = ["eks"]
  instance_types = ["m5.large"]
}

resource "guard_subnets" "this" {
  cidr_blocks = [var.cidr_block]
  zones       = guard_availability_zones.this.selected
  tiers       = var.tiers
}

resource "aws_subnet" "this" {
  for_each = guard_subnets.this.subnets

  vpc_id     = var.vpc_id
  cidr_block = each.value.cidr_block

  # The caller can give IDs, such as use1-az1, or names, such as us-east-1a.
  availability_zone_id = can(regex("^[a-z]+[0-9]+-", each.value.zone)) ? each.value.zone : null
  availability_zone    = can(regex("^[a-z]+[0-9]+-", each.value.zone)) ? null : each.value.zone
}

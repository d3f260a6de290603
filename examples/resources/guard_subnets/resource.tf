resource "guard_availability_zones" "this" {
  region = "us-east-1"
  size   = 2
}

resource "guard_subnets" "this" {
  cidr_blocks = ["10.0.0.0/16"]
  zones       = guard_availability_zones.this.selected
  tiers       = { private = 20, public = 24 }
  reserved    = ["10.0.255.0/24"]
}

# { tier = "public", zone = "use1-az2", cidr_block = "10.0.33.0/24", usable_addresses = 251 }
output "one_subnet" {
  value = guard_subnets.this.subnets["public/use1-az2"]
}

# ["10.0.0.0/20", "10.0.16.0/20"]
output "private_ranges" {
  value = guard_subnets.this.by_tier.private
}

# The configuration that state.json was last applied from. Neither file may change: both stand for what users have.

terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

# Its first zone was retired, so its ranges are not those of a first allocation.
resource "guard_subnets" "full" {
  cloud       = "aws"
  cidr_blocks = ["10.0.0.0/16", "10.1.0.0/16"]
  zones       = ["use1-az2", "use1-az4"]
  tiers       = { private = 20, public = 24 }
  reserved    = ["10.0.255.0/24"]
  existing    = { "private/use1-az2" = "10.0.64.0/20" }
}

resource "guard_subnets" "ipv6" {
  cidr_blocks = ["2001:db8::/48"]
  zones       = ["use1-az2"]
  tiers       = { large = 52, small = 64 }
}

resource "guard_subnets" "regional" {
  cloud       = "gcp"
  cidr_blocks = ["10.0.0.0/8"]
  tiers       = { nodes = 20 }
}

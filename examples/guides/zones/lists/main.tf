variable "zones" {
  type    = list(string)
  default = ["use1-az1", "use1-az2"]
}

resource "guard_subnets" "this" {
  cidr_blocks = ["10.0.0.0/16"]
  zones       = var.zones
  tiers       = { private = 20, public = 24 }
}

module "vpc" {
  source = "./vpc"

  azs             = guard_subnets.this.zones
  private_subnets = guard_subnets.this.by_tier.private
  public_subnets  = guard_subnets.this.by_tier.public
}

terraform {
  required_providers {
    aws   = { source = "hashicorp/aws" }
    guard = { source = "terraformproviderguard/guard" }
  }
}

variable "region" {
  type    = string
  default = "us-east-1"
}

variable "zones" {
  description = "The zones of the subnets, by name or ID. By default guard chooses."
  type        = list(string)
  default     = null
}

variable "zone_count" {
  type    = number
  default = 2
}

variable "retired_zones" {
  type    = list(string)
  default = []
}

variable "tiers" {
  type    = map(number)
  default = { private = 20, public = 24 }
}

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

output "subnet_cidrs" {
  value = module.subnets.cidrs
}

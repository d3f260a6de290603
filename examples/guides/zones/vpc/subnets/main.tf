terraform {
  required_providers {
    aws   = { source = "hashicorp/aws" }
    guard = { source = "terraformproviderguard/guard" }
  }
}

variable "vpc_id" {
  type = string
}

variable "cidr_block" {
  type = string
}

variable "zones" {
  description = "These zones, or null for any."
  type        = list(string)
}

variable "zone_count" {
  description = "How many zones to choose, or the least number of zones to accept."
  type        = number
}

variable "exclude" {
  description = "Zones that must not be used."
  type        = list(string)
}

variable "tiers" {
  description = "The prefix length of each kind of subnet."
  type        = map(number)
}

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

output "cidrs" {
  value = { for key, subnet in aws_subnet.this : key => subnet.cidr_block }
}

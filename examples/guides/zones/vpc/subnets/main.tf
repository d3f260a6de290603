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

resource "guard_availability_zones" "this" {
  zones          = var.zones
  size           = var.zone_count
  services       = ["eks"]
  instance_types = ["m5.large"]
}

resource "aws_subnet" "this" {
  count = length(guard_availability_zones.this.ids)

  vpc_id               = var.vpc_id
  availability_zone_id = guard_availability_zones.this.ids[count.index]
  cidr_block           = cidrsubnet(var.cidr_block, 4, count.index)
}

output "cidrs" {
  value = { for subnet in aws_subnet.this : subnet.availability_zone_id => subnet.cidr_block }
}

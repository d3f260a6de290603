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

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

variable "region" {
  type = string
}

variable "vpc_id" {
  type    = string
  default = null
}

variable "vpc_cidr" {
  type    = string
  default = null
}

variable "subnets" {
  type = list(string)
}

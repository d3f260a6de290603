variable "groups" {
  type = map(object({ size = optional(number), name = optional(string) }))
}

variable "spares" {
  type    = list(object({ size = optional(number) }))
  default = []
}

variable "owners" {
  type    = object({ name = optional(string) })
  default = {}
}

variable "size" {
  type = number

  validation {
    condition     = var.size > 0
    error_message = "Too small."
  }
  validation {
    condition     = var.size < 10
    error_message = "Too large."
  }
}

variable "disk" {
  type    = object({ size = optional(number) })
  default = {}
}

locals {
  first = [][0]
  disk  = try(var.disk.sise, var.disk.size)
}

variable "engine_version" {
  type    = string
  default = "15"
}

variable "replicas" {
  type = number

  validation {
    condition     = var.replicas >= 2
    error_message = "A database needs at least two replicas."
  }
}

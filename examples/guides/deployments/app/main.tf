variable "replicas" {
  type = number

  validation {
    condition     = var.replicas >= 2
    error_message = "A service needs at least two replicas."
  }
}

variable "db_password" {
  type      = string
  sensitive = true
}

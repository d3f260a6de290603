variable "x" {}

variable "y" {
  default = 1
  validation {
    condition     = var.y != var.x
    error_message = "No."
  }
}

resource "terraform_data" "this" {
  input = var.y
}

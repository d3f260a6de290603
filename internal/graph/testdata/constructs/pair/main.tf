variable "x" {
  default = 1
}

resource "terraform_data" "first" {
  input = var.x
}

resource "terraform_data" "second" {}

resource "terraform_data" "third" {}

resource "terraform_data" "hidden" {}

output "first" {
  value = terraform_data.first.id
}

output "constant" {
  value = 1
}

output "ordered" {
  value      = 1
  depends_on = [terraform_data.second]
}

output "checked" {
  value = 1
  precondition {
    condition     = terraform_data.third.id != ""
    error_message = "No."
  }
}

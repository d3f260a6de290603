variable "release" { default = 1 }

resource "terraform_data" "network" {
  input = var.release
}

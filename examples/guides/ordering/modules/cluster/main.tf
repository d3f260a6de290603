# Stands in for a Kubernetes module, whose nodes need the internet as they start.

variable "name" {
  type    = string
  default = "main"
}

variable "subnet_ids" {
  type = list(string)
}

resource "terraform_data" "role" {
  input = var.name
}

resource "terraform_data" "nodes" {
  input = { role = terraform_data.role.id, subnets = var.subnet_ids }
}

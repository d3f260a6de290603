variable "x" {}

module "inner" {
  source = "../pair"
  x      = var.x
}

output "first" {
  value = module.inner.first
}

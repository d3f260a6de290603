variable "retention" {
  type    = number
  default = 7
}

module "service" {
  source    = "./service"
  retention = var.retention
}

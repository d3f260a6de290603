variable "database" {
  type = string
}

module "store" {
  source   = "./store"
  database = var.database
}

variable "database" {
  type = string
}

module "db" {
  source = "./db"
  name   = var.database
}

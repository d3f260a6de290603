variable "db_name" {}
variable "db_size" {}

module "db" {
  source = "../../modules/db"
  name   = var.db_name
  size   = var.db_size
}

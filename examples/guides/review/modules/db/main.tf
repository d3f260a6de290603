variable "name" {}
variable "size" {}

resource "aws_db_instance" "this" {
  engine                      = "postgres"
  db_name                     = var.name
  instance_class              = var.size
  allocated_storage           = 20
  username                    = "app"
  manage_master_user_password = true
}

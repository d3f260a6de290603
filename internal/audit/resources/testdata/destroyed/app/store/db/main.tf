variable "name" {
  type = string
}

resource "aws_db_instance" "this" {
  identifier     = "app"
  db_name        = var.name
  instance_class = "db.t3.micro"
}

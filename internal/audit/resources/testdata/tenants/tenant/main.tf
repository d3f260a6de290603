variable "name" {}
resource "aws_kms_key" "this" { description = "tenant" }

resource "aws_kms_alias" "this" {
  name          = "alias/${var.name}"
  target_key_id = aws_kms_key.this.key_id
}

resource "aws_ebs_volume" "this" {
  availability_zone = "us-east-1a"
  size              = 10
}

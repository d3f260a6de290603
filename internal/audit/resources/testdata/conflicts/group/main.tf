variable "ports" {
  default = []
}

resource "aws_security_group" "this" {
  dynamic "ingress" {
    for_each = var.ports
    content {
      from_port = ingress.value
      to_port   = ingress.value
      protocol  = "tcp"
      self      = true
    }
  }
}

output "id" {
  value = aws_security_group.this.id
}

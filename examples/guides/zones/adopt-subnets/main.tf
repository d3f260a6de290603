resource "guard_subnets" "this" {
  cidr_blocks = [aws_vpc.this.cidr_block]
  zones       = ["us-east-1d", "us-east-1b"]
  tiers       = { private = 20 }

  existing = {
    "private/us-east-1d" = "10.0.64.0/20"
    "private/us-east-1b" = "10.0.16.0/20"
  }
}

resource "aws_subnet" "this" {
  for_each = guard_subnets.this.subnets

  vpc_id            = aws_vpc.this.id
  availability_zone = each.value.zone
  cidr_block        = each.value.cidr_block
}

moved {
  from = aws_subnet.private[0]
  to   = aws_subnet.this["private/us-east-1d"]
}

moved {
  from = aws_subnet.private[1]
  to   = aws_subnet.this["private/us-east-1b"]
}

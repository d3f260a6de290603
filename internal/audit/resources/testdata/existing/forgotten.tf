# A removed block takes the place of this one before the second plan.
resource "aws_subnet" "forgotten" {
  vpc_id     = aws_vpc.this[0].id
  cidr_block = "10.0.9.0/24"
}

output "cidrs" {
  value = { for key, subnet in aws_subnet.this : key => subnet.cidr_block }
}

# Stands in for a VPC module. The subnets exist long before they have a route to the internet.

resource "terraform_data" "subnet" {}

resource "terraform_data" "nat_route" {
  input = terraform_data.subnet.id
}

output "subnet_ids" {
  value = [terraform_data.subnet.id]
}

output "nat_route_id" {
  value = terraform_data.nat_route.id
}

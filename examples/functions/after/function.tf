resource "terraform_data" "nat_route" {}

# Known at plan, yet whatever uses it is created after the route and destroyed before it.
output "subnet_ids" {
  # Result: ["subnet-a", "subnet-b"]
  value = provider::guard::after(["subnet-a", "subnet-b"], terraform_data.nat_route.id)
}

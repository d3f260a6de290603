resource "terraform_data" "network" {
  input = { a = "10.0.0.0/24", b = "10.0.1.0/24" }
}

locals {
  unknown = provider::guard::convert(terraform_data.network.output, "map(string)")
  subnets = provider::guard::assumemaplengthmin(local.unknown, 1)
}

resource "terraform_data" "gateway" {
  count = length(local.subnets) > 0 ? 1 : 0
}

output "gateways" {
  # Result: 1
  value = length(terraform_data.gateway)
}

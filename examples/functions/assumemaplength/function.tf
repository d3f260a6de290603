resource "terraform_data" "network" {
  input = { a = "10.0.0.0/24", b = "10.0.1.0/24" }
}

locals {
  unknown = provider::guard::convert(terraform_data.network.output, "map(string)")
  subnets = provider::guard::assumemaplength(provider::guard::assumenotnull(local.unknown), 2, 2)
}

resource "terraform_data" "gateway" {
  count = length(local.subnets)
}

output "gateways" {
  # Result: 2
  value = length(terraform_data.gateway)
}

resource "terraform_data" "network" {
  input = ["a", "b"]
}

locals {
  unknown = provider::guard::convert(terraform_data.network.output, "list(string)")
  subnets = provider::guard::assumelistlength(provider::guard::assumenotnull(local.unknown), 2, 2)
}

resource "terraform_data" "gateway" {
  count = length(local.subnets)
}

output "gateways" {
  # Result: 2
  value = length(terraform_data.gateway)
}

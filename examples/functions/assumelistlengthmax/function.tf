resource "terraform_data" "network" {
  input = ["a", "b"]
}

locals {
  unknown = provider::guard::convert(terraform_data.network.output, "list(string)")
  subnets = provider::guard::assumelistlengthmax(local.unknown, 3)
}

resource "terraform_data" "gateway" {
  count = length(local.subnets) <= 3 ? 1 : 0
}

output "gateways" {
  # Result: 1
  value = length(terraform_data.gateway)
}

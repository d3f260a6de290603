resource "terraform_data" "vpc" {
  input = "vpc-0a1b"
}

locals {
  vpc_id = provider::guard::assumenotnull(terraform_data.vpc.output)
}

# On the bare ID, this count could not be planned until the VPC exists.
resource "terraform_data" "flow_log" {
  count = local.vpc_id != null ? 1 : 0
}

output "flow_logs" {
  # Result: 1
  value = length(terraform_data.flow_log)
}

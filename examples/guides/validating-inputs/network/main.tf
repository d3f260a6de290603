resource "guard_check" "inputs" {
  errors = {
    vpc     = provider::guard::check_exactly_one({ vpc_id = var.vpc_id, vpc_cidr = var.vpc_cidr })
    subnets = provider::guard::check_cidrs(var.subnets, var.vpc_cidr)
    quoting = provider::guard::check_quoting({ region = var.region })
  }

  value = var.subnets
}

# This stands in for the subnets. It reads them from the check, so it waits for it.
resource "terraform_data" "subnet" {
  for_each = toset(guard_check.inputs.value)
  input    = "${var.region}: ${each.key}"
}

output "subnets" {
  value = guard_check.inputs.value
}

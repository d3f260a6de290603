variable "name" { default = "web" }
variable "legacy_values" { default = [] }
variable "legacy_suffix" { default = "" }
variable "instance_type" { default = "t2.micro" }
variable "ports" { default = [80, 443] }

resource "guard_check" "inputs" {
  assert {
    condition     = length(var.legacy_values) == 0 || var.legacy_suffix != ""
    error_message = "Legacy values need a legacy suffix."
  }

  assert {
    condition     = var.instance_type != "t2.micro"
    error_message = "t2.micro is discouraged."
    severity      = "warning"
  }

  errors = {
    ports = [for port in var.ports : "${port} is not a port." if port < 1 || port > 65535]
  }

  value = var.name
}

# Reading the name from the check makes this wait for it.
resource "terraform_data" "service" {
  input = guard_check.inputs.value
}

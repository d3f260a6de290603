variable "environment" { default = "prod" }
variable "replicas" { default = 3 }

data "guard_check" "inputs" {
  assert {
    condition     = var.environment != "prod" || var.replicas >= 2
    error_message = "Production needs at least two replicas."
  }
}

resource "terraform_data" "service" {
  count      = var.replicas
  depends_on = [data.guard_check.inputs]
}

variable "name" {}
variable "flow_logs" {}

# This stands in for aws_region. Ignore its deprecation.
data "null_data_source" "region" {
  inputs = { name = "eu-west-1" }
}

resource "terraform_data" "flow_log" {
  count = var.flow_logs ? 1 : 0
  input = var.name
}

resource "terraform_data" "database" {
  triggers_replace = "${var.name}-${data.null_data_source.region.outputs.name}"
}

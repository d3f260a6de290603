# Stands in for a module with a resource that no input reaches.

terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_ssm_parameter" "online" {
  name  = "/network/online"
  type  = "String"
  value = "true"
}

# This is applied with copies = 1, and then with copies = 2. Exactly the resources that guard has an error for must fail.

provider "aws" {
  region                      = "eu-west-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  s3_use_path_style           = true
  max_retries                 = 1
}

variable "copies" {
  default = 1
}

locals {
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:*", Resource = "*" }] })
  trust  = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "*" } }] })
}

resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_security_group" "replaced_first" {
  name        = "replaced-first" # want duplicate-name
  description = "Revision ${var.copies}"
  vpc_id      = aws_vpc.this.id
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_security_group" "replaced" {
  name        = "replaced"
  description = "Revision ${var.copies}"
  vpc_id      = aws_vpc.this.id
}

resource "aws_security_group" "prefixed" {
  name_prefix = "prefixed"
  description = "Revision ${var.copies}"
  vpc_id      = aws_vpc.this.id
  lifecycle {
    create_before_destroy = true
  }
}

# AWS answers with the first, or overwrites it, so these two get only a warning.
resource "aws_sns_topic" "twice" {
  count = var.copies
  name  = "canary" # want duplicate-name
}

resource "aws_ssm_parameter" "overwritten" {
  count     = var.copies
  name      = "overwritten" # want duplicate-name
  type      = "String"
  value     = "a"
  overwrite = true
}

resource "aws_iam_role" "twice" {
  count              = var.copies
  name               = "canary" # want duplicate-name
  assume_role_policy = local.trust
}

resource "aws_iam_user" "twice" {
  count = var.copies
  name  = "canary" # want duplicate-name
}

resource "aws_iam_group" "twice" {
  count = var.copies
  name  = "canary" # want duplicate-name
}

resource "aws_iam_policy" "twice" {
  count  = var.copies
  name   = "canary" # want duplicate-name
  policy = local.policy
}

resource "aws_iam_instance_profile" "twice" {
  count = var.copies
  name  = "canary" # want duplicate-name
}

resource "aws_secretsmanager_secret" "twice" {
  count = var.copies
  name  = "canary" # want duplicate-name
}

resource "aws_ssm_parameter" "twice" {
  count = var.copies
  name  = "canary" # want duplicate-name
  type  = "String"
  value = "a"
}

resource "aws_security_group" "twice" {
  count  = var.copies
  name   = "canary" # want duplicate-name
  vpc_id = aws_vpc.this.id
}

resource "aws_launch_template" "twice" {
  count = var.copies
  name  = "canary" # want duplicate-name
}

resource "aws_lb_target_group" "twice" {
  count       = var.copies
  name        = "canary" # want duplicate-name
  target_type = "lambda"
}

resource "aws_ecr_repository" "twice" {
  count = var.copies
  name  = "canary" # want duplicate-name
}

resource "aws_s3_bucket" "twice" {
  count  = var.copies
  bucket = "canary" # want duplicate-name
}

resource "aws_backup_vault" "twice" {
  count = var.copies
  name  = "canary" # want duplicate-name
}

resource "aws_db_parameter_group" "twice" {
  count  = var.copies
  name   = "canary" # want duplicate-name
  family = "postgres16"
}

resource "aws_rds_cluster_parameter_group" "twice" {
  count  = var.copies
  name   = "canary" # want duplicate-name
  family = "aurora-postgresql16"
}

resource "aws_db_option_group" "twice" {
  count                = var.copies
  name                 = "canary" # want duplicate-name
  engine_name          = "mysql"
  major_engine_version = "8.0"
}

resource "aws_dynamodb_table" "twice" {
  count        = var.copies
  name         = "canary" # want duplicate-name
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "a"
  attribute {
    name = "a"
    type = "S"
  }
}

resource "aws_cloudwatch_log_group" "twice" {
  count = var.copies
  name  = "canary" # want duplicate-name
}

resource "aws_cloudwatch_event_bus" "twice" {
  count = var.copies
  name  = "canary" # want duplicate-name
}

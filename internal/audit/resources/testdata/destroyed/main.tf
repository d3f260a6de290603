# The state in data_loss_test.go has what an earlier version of this made.

provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

module "app" {
  source   = "./app"
  database = "orders"
}

module "renamed" {
  source = "./bucket"
}

variable "queues" {
  default = 1
}

resource "aws_sqs_queue" "jobs" {
  count = var.queues
  name  = "jobs-${count.index}"
}

variable "group" {
  type      = string
  sensitive = true
}

resource "aws_cloudwatch_log_group" "app" {
  name = var.group
}

resource "aws_cloudwatch_log_group" "audit" {
  name              = "new"
  retention_in_days = 7
}

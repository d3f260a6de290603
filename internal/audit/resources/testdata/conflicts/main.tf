# This is planned from nothing. A comment that begins with "want" lists the findings of its line.

provider "aws" {
  region                      = "eu-west-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

provider "aws" {
  alias                       = "other"
  region                      = "eu-west-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

module "first" {
  source = "./app"
}

module "second" { # want duplicate-name duplicate-name
  source = "./app"
}

module "other_account" {
  source    = "./app"
  providers = { aws = aws.other }
}

module "other_case" {
  source = "./app"
  name   = "canary-DEFAULT" # want duplicate-name
}

module "own_name" {
  source = "./app"
  name   = "CANARY-own"
}

resource "terraform_data" "later" {
  input = "CANARY"
}

resource "aws_cloudwatch_log_group" "regional" {
  for_each = toset(["eu-west-2", "eu-west-3"])
  region   = each.key
  name     = "/app/CANARY-default"
}

resource "aws_cloudwatch_log_group" "generated" {
  count       = 2
  name        = null
  name_prefix = "CANARY"
}

resource "aws_cloudwatch_log_group" "same_unknown" {
  count = 3
  name  = terraform_data.later.id # want duplicate-name
}

resource "aws_cloudwatch_log_group" "unknown" {
  name = "x-${terraform_data.later.id}"
}

resource "aws_sns_topic" "shared" {
  count = 2
  name  = sensitive("CANARY") # want duplicate-name
}

resource "aws_s3_bucket" "global" {
  bucket = "canary-global"
}

resource "aws_s3_bucket" "global_again" {
  provider = aws.other
  bucket   = "canary-global" # want duplicate-name
}

resource "aws_vpc" "this" {
  count      = 2
  cidr_block = "10.0.0.0/16"
}

resource "aws_security_group" "one_in_each" {
  count  = 2
  vpc_id = aws_vpc.this[count.index].id
  name   = "CANARY"
}

resource "aws_security_group" "second_in_one" {
  vpc_id = aws_vpc.this[1].id
  name   = "CANARY" # want duplicate-name
}

module "inline" {
  source = "./group"
  ports  = [443]
}

module "empty_dynamic" {
  source = "./group"
}

resource "aws_security_group" "set" {
  for_each = { empty = [], null = null }
  ingress  = each.value
}

resource "aws_security_group" "ignored" {
  ingress = []
  lifecycle {
    ignore_changes = [ingress]
  }
}

resource "aws_vpc_security_group_ingress_rule" "beside_inline" {
  count             = 3
  security_group_id = module.inline.id # want two-owners
  ip_protocol       = "-1"
  cidr_ipv4         = "10.${count.index}.0.0/16"
}

resource "aws_vpc_security_group_egress_rule" "other_direction" {
  security_group_id = module.inline.id
  ip_protocol       = "-1"
  cidr_ipv4         = "10.0.0.0/16"
}

resource "aws_security_group_rule" "beside_empty" {
  security_group_id = aws_security_group.set["empty"].id # want two-owners
  type              = "ingress"
  from_port         = 22
  to_port           = 22
  protocol          = "tcp"
  self              = true
}

resource "aws_security_group_rule" "harmless" {
  for_each = {
    dynamic   = ["ingress", module.empty_dynamic.id]
    null      = ["ingress", aws_security_group.set["null"].id]
    ignored   = ["ingress", aws_security_group.ignored.id]
    direction = ["egress", module.inline.id]
    foreign   = ["ingress", "sg-0123"]
    untraced  = ["ingress", terraform_data.later.output]
  }
  type              = each.value[0]
  security_group_id = each.value[1]
  from_port         = 22
  to_port           = 22
  protocol          = "tcp"
  self              = true
}

resource "aws_route_table" "inline" {
  vpc_id = aws_vpc.this[0].id
  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = "igw-0123"
  }
}

resource "aws_route" "separate" {
  route_table_id         = aws_route_table.inline.id # want two-owners
  destination_cidr_block = "10.9.0.0/16"
  gateway_id             = "igw-0123"
}

resource "aws_network_acl" "inline" {
  vpc_id  = aws_vpc.this[0].id
  ingress = []
}

resource "aws_network_acl_rule" "separate" {
  for_each       = { ingress = null, egress = true }
  network_acl_id = aws_network_acl.inline.id # want two-owners
  egress         = each.value
  rule_number    = 1
  protocol       = "-1"
  rule_action    = "allow"
  cidr_block     = "10.0.0.0/16"
}

resource "aws_iam_role" "exclusive" {
  name                = "exclusive"
  assume_role_policy  = "{}"
  managed_policy_arns = ["arn:aws:iam::aws:policy/A"]
}

resource "aws_iam_role_policy_attachment" "listed_too" {
  role       = aws_iam_role.exclusive.id
  policy_arn = "arn:aws:iam::aws:policy/A"
}

resource "aws_iam_role_policy_attachment" "by_name" {
  role       = "exclusive" # want two-owners
  policy_arn = "arn:aws:iam::aws:policy/B"
}

resource "aws_s3_bucket" "new" {
  count = 2
}

resource "aws_s3_bucket_public_access_block" "new" {
  bucket = aws_s3_bucket.new[0].id
}

resource "aws_s3_bucket_policy" "first" {
  count  = 2
  bucket = aws_s3_bucket.new[count.index].id
  policy = "{}"
}

resource "aws_s3_bucket_policy" "second" {
  bucket = aws_s3_bucket.new[0].bucket # want two-owners
  policy = "{}"
}

resource "aws_s3_bucket_policy" "through_a_setting" {
  bucket = aws_s3_bucket_public_access_block.new.id # want two-owners
  policy = "{}"
}

# This is applied with second = false, and then planned with second = true.

provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

variable "second" {
  default = false
}

locals {
  added = var.second ? 1 : 0
}

resource "aws_vpc" "this" {
  count      = 2
  cidr_block = "10.${count.index}.0.0/16"
}

resource "aws_subnet" "kept" {
  vpc_id            = aws_vpc.this[0].id
  cidr_block        = "10.0.0.0/24"
  availability_zone = "us-east-1a"
  tags              = { second = var.second }
}

resource "aws_subnet" "renamed" {
  for_each   = toset([var.second ? "new" : "old"])
  vpc_id     = aws_vpc.this[0].id
  cidr_block = "10.0.1.0/24" # want cidr-reused
}

resource "aws_subnet" "replaced" {
  vpc_id            = aws_vpc.this[0].id
  cidr_block        = "10.0.2.0/24"
  availability_zone = var.second ? "us-east-1b" : "us-east-1c"
}

resource "aws_subnet" "replaced_first" {
  vpc_id            = aws_vpc.this[0].id
  cidr_block        = "10.0.3.0/24" # want cidr-reused
  availability_zone = var.second ? "us-east-1b" : "us-east-1c"
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_subnet" "around_the_kept_one" {
  count      = local.added
  vpc_id     = aws_vpc.this[0].id
  cidr_block = "10.0.0.0/25" # want cidr-overlap
}

# Another configuration could have given this VPC a second range.
resource "aws_subnet" "perhaps_outside" {
  count      = local.added
  vpc_id     = aws_vpc.this[0].id
  cidr_block = "10.8.0.0/24"
}

data "aws_vpc" "listed" {
  count = local.added
  id    = aws_vpc.this[1].id
}

resource "aws_subnet" "in_a_listed_network" {
  count      = 2 * local.added
  vpc_id     = data.aws_vpc.listed[0].id
  cidr_block = "10.${count.index + 1}.0.0/24" # want cidr-outside
}

resource "terraform_data" "later" {
  count = local.added
}

# The plan has this VPC's primary range, but not the list of all of them.
data "aws_vpc" "deferred" {
  count      = local.added
  id         = aws_vpc.this[0].id
  cidr_block = "10.0.0.0/16"
  depends_on = [terraform_data.later]
}

data "aws_availability_zones" "all" {}

data "aws_subnet" "default" {
  for_each          = toset(["us-east-1a", "us-east-1b"])
  availability_zone = each.key
  default_for_az    = true
}

resource "aws_db_subnet_group" "from_data" {
  count      = local.added
  subnet_ids = values(data.aws_subnet.default)[*].id
}

locals {
  zone_names = zipmap(data.aws_availability_zones.all.zone_ids, data.aws_availability_zones.all.names)
  zone_ids   = zipmap(data.aws_availability_zones.all.names, data.aws_availability_zones.all.zone_ids)
}

resource "aws_subnet" "by_id" {
  count                = local.added
  vpc_id               = aws_vpc.this[0].id
  cidr_block           = "10.0.4.0/24"
  availability_zone_id = local.zone_ids["us-east-1a"]
}

resource "aws_db_subnet_group" "name_and_id" {
  count      = local.added
  subnet_ids = [aws_subnet.kept.id, aws_subnet.by_id[0].id] # want too-few-zones
}

resource "aws_subnet" "barred_by_name" {
  count             = local.added
  vpc_id            = aws_vpc.this[0].id
  cidr_block        = "10.0.5.0/24"
  availability_zone = local.zone_names["use1-az3"]
}

resource "aws_eks_cluster" "barred" {
  count    = local.added
  name     = "barred"
  role_arn = "arn:aws:iam::123456789012:role/eks"
  vpc_config {
    subnet_ids = [aws_subnet.kept.id, aws_subnet.barred_by_name[0].id] # want barred-zone
  }
}

resource "aws_subnet" "over_a_forgotten_one" {
  count      = local.added
  vpc_id     = aws_vpc.this[0].id
  cidr_block = "10.0.9.0/24" # want cidr-overlap
}

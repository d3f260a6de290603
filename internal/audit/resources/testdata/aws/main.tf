# A comment that begins with "want" lists the findings of its line. No other line may have one.

provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

provider "aws" {
  alias                       = "ireland"
  region                      = var.second_region
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

variable "second_region" {
  default = "eu-west-1"
}

variable "secret_range" {
  default   = "10.77.77.0/29"
  sensitive = true
}

resource "terraform_data" "later" {
  input = "CANARY"
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { zone = "CANARY", availability_zone = "CANARY" }
}

resource "aws_vpc" "twin" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_vpc" "other" {
  cidr_block = "10.1.0.0/16"
}

resource "aws_vpc" "link_local" {
  cidr_block = "169.254.0.0/16" # want cidr-size
}

locals {
  vpc_id = try(aws_vpc_ipv4_cidr_block_association.extra[0].vpc_id, aws_vpc.main.id)
}

resource "aws_vpc_ipv4_cidr_block_association" "extra" {
  count      = 1
  vpc_id     = aws_vpc.main.id
  cidr_block = "100.64.0.0/16"
}

resource "aws_subnet" "main" {
  for_each = {
    a  = ["10.0.0.0/24", "us-east-1a"], a2 = ["10.0.1.0/24", "us-east-1a"], b = ["100.64.0.0/24", "us-east-1b"],
    b2 = ["10.0.2.0/24", "us-east-1b"], local = ["10.0.3.0/24", "us-east-1-bos-1a"],
  }
  vpc_id            = local.vpc_id
  cidr_block        = each.value[0]
  availability_zone = each.value[1]
}

resource "aws_subnet" "by_id" {
  count                = 3
  vpc_id               = local.vpc_id
  cidr_block           = "10.0.1${count.index}.0/24"
  availability_zone_id = "use1-az${count.index + 1}"
}

resource "aws_subnet" "twin" {
  count      = 2
  vpc_id     = aws_vpc.twin.id
  cidr_block = "10.0.${count.index}.0/24"
}

resource "aws_subnet" "small" {
  vpc_id     = local.vpc_id
  cidr_block = "10.0.20.0/29" # want cidr-size
}

resource "aws_subnet" "secret" {
  vpc_id     = local.vpc_id
  cidr_block = var.secret_range # want cidr-size cidr-outside
}

resource "aws_subnet" "outside" {
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.other.cidr_block, 8, 0) # want cidr-outside
}

resource "aws_subnet" "overlap" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.0.128/25" # want cidr-overlap
}

resource "aws_subnet" "silenced" {
  vpc_id = aws_vpc.main.id
  # guard:ignore cidr-outside (another pipeline adds this range)
  cidr_block = "10.9.0.0/29" # want cidr-size
}

resource "aws_subnet" "in_a_foreign_network" {
  vpc_id     = "vpc-0123"
  cidr_block = "192.168.0.0/24"
}

resource "aws_vpc" "managed" {
  ipv4_ipam_pool_id                = "ipam-pool-0123"
  ipv4_netmask_length              = 16
  assign_generated_ipv6_cidr_block = true
}

resource "aws_subnet" "managed" {
  vpc_id     = aws_vpc.managed.id
  cidr_block = "172.16.0.0/24"
}

resource "aws_vpc_ipv4_cidr_block_association" "managed" {
  vpc_id              = aws_vpc.other.id
  ipv4_ipam_pool_id   = "ipam-pool-0123"
  ipv4_netmask_length = 16
}

resource "aws_subnet" "in_a_managed_range" {
  vpc_id     = aws_vpc.other.id
  cidr_block = "10.200.0.0/24"
}

resource "aws_subnet" "ipv6_only" {
  vpc_id          = aws_vpc.managed.id
  ipv6_native     = true
  ipv6_cidr_block = "2600:1f18:0:1::/64"
}

resource "aws_subnet" "outpost" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.30.0/24"
  availability_zone = "us-east-1a"
  outpost_arn       = "arn:aws:outposts:us-east-1:123456789012:outpost/op-0123"
}

resource "aws_vpc_peering_connection" "apart" {
  vpc_id      = aws_vpc.main.id
  peer_vpc_id = aws_vpc.other.id
}

resource "aws_vpc" "in_the_secondary_range" {
  cidr_block = "100.64.128.0/20"
}

resource "aws_vpc_peering_connection" "overlapping" {
  vpc_id      = aws_vpc.main.id
  peer_vpc_id = aws_vpc.in_the_secondary_range.id # want cidr-overlap
}

resource "aws_ebs_volume" "wrong" {
  for_each          = toset(["eu-west-1a", "us-east-1z", "us-east-1", "us-east1a"])
  availability_zone = each.key # want unknown-zone unknown-zone unknown-zone unknown-zone
  size              = 1
}

resource "aws_ebs_volume" "password" {
  availability_zone = "CANARY" # want unknown-zone
  size              = 1
}

resource "aws_ebs_volume" "sensitive" {
  availability_zone = sensitive("ap-south-1b") # want unknown-zone
  size              = 1
}

resource "aws_ebs_volume" "right" {
  for_each          = { new_local_zone = "us-east-1-xyz-1a", later = terraform_data.later.output }
  availability_zone = each.value
  size              = 1
}

resource "aws_ebs_volume" "alias" {
  provider          = aws.ireland
  availability_zone = "eu-west-1a"
  size              = 1
}

resource "aws_ebs_volume" "own_region" {
  region            = "eu-west-2"
  availability_zone = "eu-west-2a"
  size              = 1
}

resource "aws_instance" "wrong" {
  provider          = aws.ireland
  ami               = "ami-0123"
  instance_type     = "t3.micro"
  availability_zone = "us-east-1a" # want unknown-zone
}

resource "aws_autoscaling_group" "wrong" {
  availability_zones   = ["us-east-1a", "us-east-1g"] # want unknown-zone
  launch_configuration = "web"
  min_size             = 1
  max_size             = 1
}

resource "aws_lb_target_group_attachment" "all" {
  target_group_arn  = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web/0123"
  target_id         = "10.9.9.9"
  availability_zone = "all"
}

module "zonal" {
  source   = "./zonal"
  for_each = { one = ["us-east-1a", "us-east-1a"], two = ["us-east-1a", "us-east-1b"] }
  zones    = each.value
}

module "one_zone" {
  source     = "./group"
  subnet_ids = module.zonal["one"].subnet_ids
}

module "two_zones" {
  source     = "./group"
  subnet_ids = module.zonal["two"].subnet_ids
}

module "with_literal" {
  source     = "./group"
  subnet_ids = concat(module.zonal["one"].subnet_ids, ["subnet-1"])
}

locals {
  ids      = { for key, subnet in aws_subnet.main : key => subnet.id }
  one_zone = [local.ids.a, local.ids.a2]
}

resource "aws_db_subnet_group" "single" {
  subnet_ids = [aws_subnet.twin[0].id] # want too-few-zones
}

resource "aws_db_subnet_group" "right" {
  for_each = {
    local_zone  = [local.ids.local]
    outpost     = [aws_subnet.outpost.id]
    name_and_id = [local.ids.a, aws_subnet.by_id[0].id]
    aws_chooses = aws_subnet.twin[*].id
    untraceable = [local.ids.a, terraform_data.later.output]
    # Which two these are depends on the IDs that AWS gives them.
    sorted   = slice(sort([local.ids.a, local.ids.a2, local.ids.b, local.ids.b2]), 0, 2)
    filtered = [for id in [local.ids.a, local.ids.b] : id if can(regex("^subnet-[0-9a-f]+$", id)) || id == local.ids.a]
  }
  subnet_ids = each.value
}

resource "aws_db_subnet_group" "regrouped" {
  for_each = {
    set      = tolist(toset(local.one_zone))
    tidied   = sort(distinct(compact(concat(local.one_zone, [""]))))
    nested   = flatten([distinct(local.one_zone), [local.ids.a]])
    tried    = try(local.one_zone, [])
    fallback = [coalesce(local.ids.a, local.ids.b)]
  }
  subnet_ids = each.value # want too-few-zones too-few-zones too-few-zones too-few-zones too-few-zones
}

resource "aws_elasticache_subnet_group" "one_zone_is_enough" {
  name       = "cache"
  subnet_ids = local.one_zone
}

resource "aws_elasticache_cluster" "wrong" {
  cluster_id        = "cache"
  engine            = "memcached"
  node_type         = "cache.t3.micro"
  num_cache_nodes   = 1
  availability_zone = "us-west-2a" # want unknown-zone
}

resource "aws_lb" "one_zone" {
  subnets = local.one_zone # want too-few-zones repeated-zone
}

resource "aws_lb" "repeated_beside_a_literal" {
  subnets = concat(local.one_zone, ["subnet-1"]) # want repeated-zone
}

resource "aws_lb" "right" {
  subnets = [local.ids.a, local.ids.b]
}

resource "aws_lb" "network" {
  load_balancer_type = "network"
  subnet_mapping {
    subnet_id = local.ids.a
  }
}

resource "aws_lb" "mapped" {
  subnet_mapping {
    subnet_id = local.ids.b
  }
  dynamic "subnet_mapping" {
    for_each = [local.ids.a]
    content {
      subnet_id = subnet_mapping.value
    }
  }
}

resource "aws_lb" "dynamic" {
  load_balancer_type = "network"
  dynamic "subnet_mapping" { # want repeated-zone
    for_each = local.one_zone
    iterator = id
    content {
      subnet_id = id.value
    }
  }
}

resource "aws_eks_cluster" "wrong" {
  for_each = { barred = aws_subnet.by_id[*].id, one_zone = local.one_zone, right = slice(aws_subnet.by_id[*].id, 0, 2) }
  name     = each.key
  role_arn = "arn:aws:iam::123456789012:role/eks"
  vpc_config {
    subnet_ids = each.value # want barred-zone too-few-zones
  }
}

resource "aws_vpc_endpoint" "by_service" {
  for_each          = toset(["email-smtp", "sqs"])
  vpc_id            = aws_vpc.main.id
  vpc_endpoint_type = "Interface"
  service_name      = "com.amazonaws.us-east-1.${each.key}"
  subnet_ids        = [aws_subnet.by_id[1].id] # want barred-zone
}

resource "aws_subnet" "id_for_a_name" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.40.0/24"
  availability_zone = "use1-az1" # want unknown-zone
}

resource "aws_subnet" "name_for_an_id" {
  vpc_id               = aws_vpc.main.id
  cidr_block           = "10.0.41.0/24"
  availability_zone_id = "us-east-1a" # want unknown-zone
}

resource "aws_vpc_ipv4_cidr_block_association" "overlapping" {
  for_each   = { first = "10.0.128.0/17", secondary = "100.64.64.0/18", free = "10.3.0.0/16" }
  vpc_id     = aws_vpc.main.id
  cidr_block = each.value # want cidr-overlap cidr-overlap
}

locals {
  pairs = { wrong = local.one_zone, right = [local.ids.a, local.ids.b] }
}

resource "aws_msk_cluster" "pairs" {
  for_each               = local.pairs
  cluster_name           = each.key
  kafka_version          = "3.6.0"
  number_of_broker_nodes = 2
  broker_node_group_info {
    instance_type   = "kafka.t3.small"
    security_groups = ["sg-1"]
    client_subnets  = each.value # want repeated-zone
  }
}

resource "aws_vpc_endpoint" "pairs" {
  for_each          = local.pairs
  vpc_id            = aws_vpc.main.id
  vpc_endpoint_type = "Interface"
  service_name      = "com.amazonaws.us-east-1.sts"
  subnet_ids        = each.value # want repeated-zone
}

resource "aws_ec2_transit_gateway_vpc_attachment" "pairs" {
  for_each           = local.pairs
  transit_gateway_id = "tgw-0123"
  vpc_id             = aws_vpc.main.id
  subnet_ids         = each.value # want repeated-zone
}

resource "aws_instance" "fixed" {
  for_each      = { wrong = "10.0.1.10", right = "10.0.0.10", chosen = null, later = terraform_data.later.output }
  ami           = "ami-0123"
  instance_type = "t3.micro"
  subnet_id     = local.ids.a
  private_ip    = each.value # want cidr-outside
}

resource "aws_network_interface" "fixed" {
  subnet_id   = local.ids.a
  private_ips = sensitive(["10.0.0.11", "10.77.0.11"]) # want cidr-outside
}

resource "aws_lb" "fixed" {
  load_balancer_type = "network"
  internal           = true
  dynamic "subnet_mapping" { # want cidr-outside
    for_each = { a = "10.0.0.12", b = "10.0.2.12" }
    content {
      subnet_id            = local.ids[subnet_mapping.key]
      private_ipv4_address = subnet_mapping.value
    }
  }
}

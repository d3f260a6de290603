variable "node_pools" {
  type    = any
  default = { web = { max_size = 5 } }
}

module "cluster" {
  source     = "git::https://git.example.com/demo/cluster.git?ref=v1.0.0"
  node_pools = var.node_pools
}

# Checks every module call, at any depth.
data "guard_audit" "this" {}

# The module starts its nodes and its CNI together, and has no input to change that.
data "guard_patch" "cni_first" {
  targets = ["module.cluster.*.nodes"]
  after   = ["module.cluster.*.cni"]
}

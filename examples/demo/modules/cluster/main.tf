# run.sh publishes this folder as a git repository, so it stands for a module that you do not own.

variable "node_pools" {
  type = map(object({
    min_size = optional(number, 1)
    max_size = optional(number, 3)
  }))
}

resource "terraform_data" "cni" {}

resource "terraform_data" "nodes" {
  for_each = var.node_pools
  input    = each.value
}

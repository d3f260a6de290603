locals {
  groups = {
    web = { max_sise = 5 }
  }
}

variable "batch_size" { default = 2 }

module "pool" {
  source = "./pool"
  groups = merge(local.groups, { batch = { max_size = var.batch_size } })
}

locals {
  groups = {
    web = { max_sise = 5 }
  }
}

module "pool" {
  source = "./pool"
  groups = merge(local.groups, { batch = { max_size = 2 } })
}

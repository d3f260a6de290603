terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

data "guard_module" "workers" {
  dir  = path.module
  call = "workers"
}

module "workers" {
  source  = "registry.example.com/acme/workers/google"
  version = ">= 1.0, < 3.0"

  # Version 2 requires disk_type in each pool. Version 1 does not declare it.
  pools = provider::guard::fill(
    [{ name = "web", size = 3 }],
    data.guard_module.workers.input_types["pools"],
  )
}

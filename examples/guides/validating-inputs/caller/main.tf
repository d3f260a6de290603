locals {
  settings = provider::guard::conform(yamldecode(file("${path.module}/settings.yaml")), <<-TYPE
    object({
      region  = optional(string, "us-east-1")
      cidr    = string
      subnets = list(string)
    })
  TYPE
  )
}

resource "guard_check" "before" {
  errors = provider::guard::check_members(local.settings.region, ["us-east-1", "eu-west-1"])
  value  = local.settings.region
}

module "network" {
  source = "../network"

  region   = guard_check.before.value
  vpc_cidr = local.settings.cidr
  subnets  = local.settings.subnets
}

resource "guard_check" "after" {
  assert {
    condition     = length(module.network.subnets) >= 2
    error_message = "The cluster needs at least two subnets."
  }

  value = module.network.subnets
}

output "cluster_subnets" {
  value = guard_check.after.value
}

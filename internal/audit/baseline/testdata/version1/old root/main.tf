variable "groups" {
  type = map(object({ size = optional(number) }))
}

module "pool" {
  source = "../pool"
  groups = {
    web = { sise = "CANARY" }
  }
}

module "more" {
  source = "../pool"
  groups = yamldecode(file("groups.yaml"))
  spares = [{ sise = 1 }, { sise = 2 }]
  owners = { naem = "a" }
}

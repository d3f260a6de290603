include "env" {
  path   = find_in_parent_folders("env.hcl")
  expose = true
}

terraform {
  source = "../../../modules//db"
}

inputs = {
  engine_verison = "17"
  replicas       = include.env.locals.replicas
}

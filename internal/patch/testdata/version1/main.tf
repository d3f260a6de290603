terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

module "a" {
  source = "git::https://git.example.com/acme/a.git"
}

module "b" {
  source = "git::https://git.example.com/acme/b.git"
}

data "guard_patch" "all" {
  targets           = ["module.b.*nodes"]
  after             = ["module.a"]
  remove_depends_on = ["*.delay"]
  prevent_destroy   = true
  ignore_changes    = ["triggers_replace"]
  set               = { input = { size = 2 } }
}

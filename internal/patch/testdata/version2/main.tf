module "m" {
  source = "git::https://git.example.com/acme/m.git"
}

data "guard_patch" "module" {
  targets           = ["module.m"]
  required_version  = ">= 1.6"
  provider_versions = { t = ">= 2" }
  diff              = file("m.patch")
}

data "guard_patch" "nested" {
  targets = ["module.m.t.*", "module.m.data.t.d"]
  blocks  = { "a.b" = { n = 1 }, c = { n = 2 } }
  remove  = ["gone"]
}

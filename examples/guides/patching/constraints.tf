data "guard_patch" "versions" {
  targets           = ["module.eks"]
  required_version  = ">= 1.6"
  provider_versions = { aws = ">= 5.95" }
}

module "network" {
  source  = "registry.example.com/acme/network/aws"
  version = "~> 1.2"
}

# Make the lock with: GUARD_LOCK=update terraform plan
data "guard_module_lock" "this" {
  require_pins    = true
  allow_floating  = ["module.network.module.labels"]
  allowed_sources = ["registry.example.com/acme/*", "git::https://git.example.com/*"]
  ignore          = ["builds/**"]
}

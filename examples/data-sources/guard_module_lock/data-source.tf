module "network" {
  source  = "registry.example.com/acme/network/aws"
  version = "~> 1.2"
}

# Create the lock with: guard lock
data "guard_module_lock" "this" {
  require_pins    = true
  allow_floating  = ["module.network.module.labels"]
  allowed_sources = ["registry.example.com/acme/*", "git::https://git.example.com/*"]
  ignore          = ["builds/**"]
}

module "network" {
  source  = "registry.example.com/acme/network/aws"
  version = "~> 1.2"
}

data "guard_module" "network" {
  dir  = path.module
  call = "network"
}

output "network_version" {
  value = data.guard_module.network.version
}

variable "zone_ids" {
  description = "The zones to use. By default, any two that EKS supports."
  type        = list(string)
  default     = null
}

# Validates var.zone_ids, or chooses two zones where it is null.
resource "guard_availability_zones" "this" {
  region   = "us-east-1"
  zones    = var.zone_ids
  size     = 2
  services = ["eks"]
}

# The zones are known at plan, so they can be the keys of a for_each.
output "subnet_cidrs" {
  value = { for position, zone in guard_availability_zones.this.selected : zone => cidrsubnet("10.0.0.0/16", 4, position) }
}

resource "guard_availability_zones" "gke" {
  cloud   = "gcp"
  region  = "europe-west1"
  exclude = ["europe-west1-c"]
}

output "node_locations" {
  value = guard_availability_zones.gke.names
}

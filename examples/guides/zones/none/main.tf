variable "location" {
  type = string
}

resource "guard_availability_zones" "this" {
  cloud      = "azure"
  region     = var.location
  allow_none = true
}

# ["1", "2", "3"] in eastus, and [] in westus.
output "zones" {
  value = guard_availability_zones.this.selected
}

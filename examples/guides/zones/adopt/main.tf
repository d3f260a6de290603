resource "guard_availability_zones" "this" {
  region = "us-east-1"
  size   = 3

  # The zones of aws_subnet.this[0] and [1], in that order. The third is new.
  prefer = ["us-east-1d", "us-east-1b"]
}

# This was slice(data.aws_availability_zones.this.names, 0, 2).
output "zones" {
  value = guard_availability_zones.this.selected
}

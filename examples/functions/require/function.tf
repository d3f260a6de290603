variable "replicas" {
  default = 3
}

output "replicas" {
  # Result: 3
  value = provider::guard::require(var.replicas, var.replicas % 2 == 1, "A quorum needs an odd number of replicas.")
}

output "outside" {
  # Result: ["Version 11.0.0 does not meet the constraint \"~> 10.0\"."]
  value = provider::guard::check_version("11.0.0", "~> 10.0")
}

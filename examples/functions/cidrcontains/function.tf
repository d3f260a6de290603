output "address" {
  # Result: true
  value = provider::guard::cidrcontains("10.0.0.0/16", "10.0.3.7")
}

output "wider_prefix" {
  # Result: false
  value = provider::guard::cidrcontains("10.0.0.0/24", "10.0.0.0/23")
}

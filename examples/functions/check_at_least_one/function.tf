output "zero_is_set" {
  # Result: []
  value = provider::guard::check_at_least_one({ port = 0, socket = null })
}

output "none" {
  # Result: ["Set at least one of \"emails\" and \"webhook\": none is set."]
  value = provider::guard::check_at_least_one({ emails = [], webhook = null })
}

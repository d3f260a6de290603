output "settings" {
  # Result: { name = "web", retries = 3 }
  value = provider::guard::conform(yamldecode("name: web"), "object({ name = string, retries = optional(number, 3) })")
}

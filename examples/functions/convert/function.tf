output "with_defaults" {
  # Result: [{ name = "web", port = 443 }, { name = "db", port = 5432 }]
  value = provider::guard::convert(
    [{ name = "web" }, { name = "db", port = "5432" }],
    "list(object({ name = string, port = optional(number, 443) }))",
  )
}

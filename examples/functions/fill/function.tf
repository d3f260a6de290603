output "newer_module" {
  # Result: [{ name = "data", iops = null }]
  value = provider::guard::fill([{ name = "data" }], "list(object({ name = string, iops = number }))")
}

output "older_module" {
  # Result: [{ name = "data" }]
  value = provider::guard::fill([{ name = "data", iops = null }], "list(object({ name = string }))")
}

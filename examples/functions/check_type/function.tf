output "misspelled" {
  # Result: ["retires is not in the type, so Terraform would drop it. Did you mean \"retries\"?"]
  value = provider::guard::check_type({ retires = 5 }, "object({ retries = optional(number, 3) })")
}

output "all_at_once" {
  # Result: ["[0].size must be a number, but is a string that does not spell one.", "[1].size is required, but missing. Set it to a number."]
  value = provider::guard::check_type([{ size = "big" }, {}], "list(object({ size = number }))")
}

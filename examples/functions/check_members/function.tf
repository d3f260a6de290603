output "misspelled" {
  # Result: ["\"adit\" at [1] is not allowed. Did you mean \"audit\"?"]
  value = provider::guard::check_members(["api", "adit"], ["api", "audit", "scheduler"])
}

output "one_string" {
  # Result: ["\"qa\" is not allowed. Use \"dev\" or \"prod\"."]
  value = provider::guard::check_members("qa", ["dev", "prod"])
}

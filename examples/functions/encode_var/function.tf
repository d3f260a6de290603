output "string" {
  # Result: "us-east-1"
  value = provider::guard::encode_var("us-east-1", "string")
}

output "any" {
  # Result: "\"us-east-1\""
  value = provider::guard::encode_var("us-east-1", "any")
}

output "list" {
  # Result: "[\"a\",\"b\"]"
  value = provider::guard::encode_var(["a", "b"], "list(string)")
}

output "both" {
  # Result: ["Set exactly one of \"vpc_cidr\" and \"vpc_id\": both are set."]
  value = provider::guard::check_exactly_one({ vpc_id = "vpc-0abc", vpc_cidr = "10.0.0.0/16" })
}

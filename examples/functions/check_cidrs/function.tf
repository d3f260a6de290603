output "dual_stack" {
  # Result: []
  value = provider::guard::check_cidrs(["10.0.0.0/24", "2001:db8::/64"], "10.0.0.0/16", "2001:db8::/56")
}

output "overlap" {
  # Result: ["\"10.0.1.0/24\" at db overlaps \"10.0.0.0/23\" at app. Give each a range of its own."]
  value = provider::guard::check_cidrs({ app = "10.0.0.0/23", db = "10.0.1.0/24" })
}

output "outside" {
  # Result: ["\"10.1.0.0/24\" at [0] is not inside 10.0.0.0/16."]
  value = provider::guard::check_cidrs(["10.1.0.0/24"], "10.0.0.0/16")
}

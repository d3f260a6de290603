output "both" {
  # Result: ["Set at most one of \"reservation_id\" and \"spot\": both are set."]
  value = provider::guard::check_at_most_one({ spot = true, reservation_id = "cr-0abc" })
}

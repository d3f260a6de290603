output "half" {
  # Result: ["Set all or none of \"certificate\" and \"key\": only \"certificate\" is set."]
  value = provider::guard::check_all_or_none({ certificate = "tls.crt", key = null })
}

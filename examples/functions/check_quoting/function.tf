output "honest" {
  # Result: []
  value = provider::guard::check_quoting({ region = "us-east-1", policy = jsonencode({ Version = "2012-10-17" }) })
}

output "quoted" {
  # Result: ["region is wrapped in literal double quotes. A wrapper has probably JSON-encoded it: -var and TF_VAR_ take a string as it is, so pass it without them."]
  value = provider::guard::check_quoting({ region = "\"us-east-1\"" })
}

output "quoted" {
  # Result: ["region is wrapped in literal double quotes. A wrapper has probably JSON-encoded it: -var and TF_VAR_ take a string as it is, so pass it without them."]
  value = provider::guard::check_quoting({ region = "\"us-east-1\"" })
}

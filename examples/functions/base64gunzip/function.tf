output "text" {
  # Result: "hello"
  value = provider::guard::base64gunzip("H4sIAAAAAAAA/8pIzcnJBwAAAP//AQAA//+GphA2BQAAAA==")
}

output "query" {
  # Result: "name=a b/c"
  value = provider::guard::urldecode("name%3Da+b%2Fc")
}

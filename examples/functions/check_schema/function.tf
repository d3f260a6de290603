locals {
  schema = {
    type     = "object"
    required = ["name", "port"]
    properties = {
      name  = { type = "string" }
      port  = { type = "integer", maximum = 65535 }
      owner = { type = "string", format = "email" }
    }
    additionalProperties = false
  }
}

output "invalid" {
  # Result: ["name is required, but missing.", "port must be an integer, but is a string."]
  value = provider::guard::check_schema({ port = "x" }, local.schema)
}

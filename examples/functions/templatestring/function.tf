locals {
  # From anywhere: a variable, a data source or a file.
  template = "%%{ for name in sort(names) }$${upper(name)}:$${port} %%{ endfor }"
}

output "backends" {
  # Result: "API:8080 WEB:8080 "
  value = provider::guard::templatestring(local.template, { names = ["web", "api"], port = 8080 })
}

output "from_an_expression" {
  # Result: "Hi x"
  value = provider::guard::templatestring(base64decode("SGkgJHtufQ=="), { n = "x" })
}

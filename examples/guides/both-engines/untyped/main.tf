resource "terraform_data" "settings" {
  input = "id: vpc-0a1b"
}

locals {
  # Unknown at plan, and so is its type.
  untyped = yamldecode(terraform_data.settings.output).id

  # Inside a tuple it reaches the provider on both engines.
  typed = provider::guard::convert([local.untyped], "list(string)")[0]
}

resource "terraform_data" "flow_log" {
  count = provider::guard::assumenotnull(local.typed) != null ? 1 : 0
}

resource "terraform_data" "bucket" {
  input = "logs"
}

locals {
  # Known at plan. Whatever uses it still waits for the bucket.
  bucket_name = provider::guard::assumeequal(terraform_data.bucket.output, "logs")
}

resource "terraform_data" "policy" {
  for_each = toset([local.bucket_name])
}

output "policies" {
  # Result: ["logs"]
  value = keys(terraform_data.policy)
}

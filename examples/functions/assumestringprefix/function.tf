resource "terraform_data" "role" {
  input = "arn:aws:iam::123456789012:role/web"
}

locals {
  role_arn = provider::guard::assumestringprefix(terraform_data.role.output, "arn:aws:")
}

# The ARN is unknown until apply, but how it begins is not.
resource "terraform_data" "attachment" {
  count = startswith(local.role_arn, "arn:") ? 1 : 0
}

output "attachments" {
  # Result: 1
  value = length(terraform_data.attachment)
}

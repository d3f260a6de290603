variable "changes" {}

resource "terraform_data" "first" {
  input = file("rev")
}

resource "terraform_data" "between" {
  count      = 1
  input      = var.changes ? file("rev") : ""
  depends_on = [terraform_data.first]
}

resource "terraform_data" "then" {
  input = [file("rev"), terraform_data.between[0].id]
}

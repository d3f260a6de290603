resource "terraform_data" "route" {}

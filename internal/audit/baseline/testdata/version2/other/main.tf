module "pool" {
  source = "../pool"
}

resource "terraform_data" "a" {}

resource "terraform_data" "b" {
  count = length(terraform_data.a.id)
  input = ephemeralasnull(local.missing)
}

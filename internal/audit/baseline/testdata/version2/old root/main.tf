module "pool" {
  source   = "../pool"
  for_each = { a = 0, b = 1 }

  size = each.value
  disk = { size = "CANARY", naem = 1 }
}

resource "terraform_data" "a" {
  input = terraform_data.b.id
}

resource "terraform_data" "b" {
  input = terraform_data.a.id
}

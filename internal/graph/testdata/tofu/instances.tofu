provider "guard" {
  alias    = "each"
  for_each = toset(["k"])
  mode     = ["enforce", terraform_data.value.id][0]
}

resource "guard_anchor" "by_provider_instance" {
  provider = guard.each["k"]
}

module "by_provider_instance" {
  source    = "./user"
  for_each  = { k = 1 }
  providers = { guard = guard.each[each.key] }
}

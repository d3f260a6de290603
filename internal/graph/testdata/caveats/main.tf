terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

resource "terraform_data" "first" {
  input = file("rev")
}

resource "terraform_data" "unchanged" {
  depends_on = [terraform_data.first]
}

resource "terraform_data" "past_unchanged" {
  input = [file("rev"), terraform_data.unchanged.id]
}

resource "terraform_data" "two" {
  count = 2
  input = file("rev")
}

resource "terraform_data" "past_key" {
  input = [file("rev"), terraform_data.two[0].id]
}

resource "terraform_data" "for_provider" {
  depends_on = [terraform_data.first]
}

provider "guard" {
  mode = ["enforce", terraform_data.for_provider.id][0]
}

resource "guard_anchor" "past_provider" {
  value = file("rev")
}

module "unchanged" {
  source     = "./unchanged"
  depends_on = [terraform_data.first]
}

resource "terraform_data" "past_module" {
  input      = file("rev")
  depends_on = [module.unchanged]
}

module "repeated" {
  source  = "./repeated"
  count   = 2
  changes = count.index == 1
}

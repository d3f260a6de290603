module "validated" {
  source = "./validated"
  x      = terraform_data.a.id
}

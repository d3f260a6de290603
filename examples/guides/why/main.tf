module "app" {
  source     = "./app"
  name       = "shop"
  flow_logs  = terraform_data.network.id != ""
  depends_on = [terraform_data.network]
}

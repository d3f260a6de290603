module "a" {
  source = "acme/net/aws"

}
module "b" {
  source = "acme/net/aws"

}
output "says" {
  value = module.b.says
}

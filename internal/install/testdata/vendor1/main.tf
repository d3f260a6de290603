module "net" {
  source = "git::https://git.example.com/net.git//modules/sub?ref=v1.0.0"
}

output "says" {
  value = module.net.says
}

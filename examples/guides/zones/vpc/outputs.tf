output "subnet_cidrs" {
  value = module.subnets.cidrs
}

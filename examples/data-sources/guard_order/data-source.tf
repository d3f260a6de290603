data "guard_order" "egress_first" {
  first = ["module.network.*.nat_route"]
  then  = ["module.cluster.*.nodes"]
}

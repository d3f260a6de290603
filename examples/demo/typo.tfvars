node_pools = {
  web = { max_sise = 5 }
}

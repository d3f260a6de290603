locals {
  replicas = 1
}

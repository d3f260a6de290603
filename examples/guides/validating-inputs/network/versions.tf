terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

terraform {
  required_providers {
    aws   = { source = "hashicorp/aws" }
    guard = { source = "terraformproviderguard/guard" }
  }
}

# The block is optional.
provider "guard" {
  mode       = "enforce"
  aws_region = "us-east-1"
}

# The block is optional.
provider "guard" {
  mode       = "enforce" # Or "warn", or "strict", which GUARD_MODE cannot override.
  aws_region = "us-east-1"
}

variable "subnets" {
  type = list(string)

  validation {
    condition     = length(provider::guard::check_cidrs(var.subnets)) == 0
    error_message = join("\n", provider::guard::check_cidrs(var.subnets))
  }
}

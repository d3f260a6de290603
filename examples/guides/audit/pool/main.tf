variable "groups" {
  type = map(object({ max_size = optional(number, 1) }))

  validation {
    condition     = alltrue([for group in var.groups : group.max_size <= 100])
    error_message = "A group can have at most 100 nodes."
  }
}

output "max_sizes" {
  value = { for name, group in var.groups : name => group.max_size }
}

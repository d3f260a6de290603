variable "groups" {
  type = map(object({ max_size = optional(number, 1) }))
}

output "max_sizes" {
  value = { for name, group in var.groups : name => group.max_size }
}

variable "a" {}
variable "c" {}

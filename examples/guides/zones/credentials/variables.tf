variable "token_file" {
  description = "The file in which the CI system puts its OpenID Connect token."
  type        = string
}

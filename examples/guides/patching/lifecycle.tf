variable "protect" {
  type    = bool
  default = true
}

data "guard_patch" "database" {
  targets         = ["module.db.*aws_db_instance.this"]
  prevent_destroy = var.protect
  ignore_changes  = ["engine_version"]
  set             = { copy_tags_to_snapshot = true }
}

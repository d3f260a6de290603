data "guard_audit" "this" {
  # The files that you pass with -var-file. A provider cannot see that option.
  var_files = ["prod.tfvars"]

  # Findings to fix later.
  ignore = ["dropped-attribute:module.legacy"]
}

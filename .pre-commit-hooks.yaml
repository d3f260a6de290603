- id: guard-audit
  name: guard audit
  description: Finds mistakes in module calls and variables files. pre-commit builds guard with Go.
  language: golang
  entry: terraform-provider-guard audit
  args: [-recursive, -skip-uninstalled]
  # A change to one file can break a call in another, so every root module is audited.
  pass_filenames: false
  files: &files (\.(tf|tofu|tfvars)(\.json)?|\.(tf|tofu)test\.(hcl|json)|modules\.lock\.json|modules\.vendor/index\.json|\.baseline|\.guard\.hcl)$

- id: guard-audit-system
  name: guard audit
  description: Finds mistakes in module calls and variables files, with the guard that is on PATH.
  language: system
  entry: guard audit
  args: [-recursive, -skip-uninstalled]
  pass_filenames: false
  files: *files

terraform {
  source = "../modules//app"

  # Terragrunt has run init in its cache by now. Hooks run there, with the inputs in TF_VAR_ variables.
  before_hook "guard_init" {
    commands = ["plan", "apply", "destroy"]
    execute  = ["guard", "init"]
  }

  before_hook "guard_audit" {
    commands = ["plan", "apply"]
    execute  = ["guard", "audit"]
  }
}

inputs = {
  node_pools = { web = { max_size = 5 } }
}

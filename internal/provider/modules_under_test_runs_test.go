package provider_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestDataSourcesReadTheModuleThatATestRunNames(t *testing.T) {
	t.Parallel()
	acctest.NeedVersion(t, "1.6", "test command")
	// The working directory has the same names in the right order, and must not be taken for the module.
	w := acctest.New(t, `
resource "terraform_data" "a" {}
resource "terraform_data" "b" { input = terraform_data.a.id }`)
	w.Module("harness", `
provider "guard" { mode = "warn" }
resource "terraform_data" "a" {}
resource "terraform_data" "b" {}
module "inner" {
  source = "./inner"
  size   = length(terraform_data.a.id)
}
data "guard_order" "broken" {
  dir   = path.module
  first = ["terraform_data.a"]
  then  = ["terraform_data.b"]
}
data "guard_order" "kept" {
  dir   = path.module
  first = ["terraform_data.a"]
  then  = ["module.inner"]
}
data "guard_module" "inner" {
  dir  = path.module
  call = "inner"
}`)
	w.Module("harness/inner", `
variable "size" { type = number }
resource "terraform_data" "c" { input = var.size }`)
	w.Write("tests/order.tftest.hcl", `
run "harness" {
  command = plan
  module { source = "./harness" }
  assert {
    condition     = !data.guard_order.broken.passed && data.guard_order.kept.passed && data.guard_module.inner.input_types.size == "number"
    error_message = "Another module was read."
  }
}`)
	w.Init().OK()
	w.Run("test", "-no-color").OK().Shows("1 passed, 0 failed")
}

package provider_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"
)

func TestCheckIsKnownAtPlanAndQuiet(t *testing.T) {
	t.Parallel()
	const check = "guard_check.this"
	runSteps(t,
		resource.TestStep{
			Config: `
resource "guard_check" "this" {
  assert {
    condition     = true
    error_message = "First wording."
  }
  assert {
    condition     = true
    error_message = "Discouraged."
    severity      = "warning"
  }
  errors   = { a = [], b = null, c = [null] }
  warnings = true ? null : tolist(["A warning."])
  value    = { name = "web" }
}`,
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
				plancheck.ExpectKnownValue(check, tfjsonpath.New("passed"), knownvalue.Bool(true)),
				plancheck.ExpectKnownValue(check, tfjsonpath.New("failures"), knownvalue.ListSizeExact(0)),
				plancheck.ExpectKnownValue(check, tfjsonpath.New("value").AtMapKey("name"), knownvalue.StringExact("web")),
			}},
		},
		resource.TestStep{
			Config: `
resource "guard_check" "this" {
  assert {
    condition     = true
    error_message = "Second wording."
  }
  assert {
    condition     = false
    error_message = "Discouraged."
    severity      = "warning"
  }
  errors   = { a = [], b = null, c = [null] }
  warnings = false ? null : tolist(["A warning."])
  value    = { name = "web" }
}`,
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectEmptyPlan()}},
		},
	)
}

package provider_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// The outputs of most modules are a try like this one, which is unknown and has no type until apply.
const laterKey = `
resource "terraform_data" "later" {}
locals {
  key = try(terraform_data.later.id, null)
}
`

func TestRulesFailThePlanBesideAnUnknown(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, laterKey+`
resource "guard_check" "inputs" {
  errors = {
    type    = provider::guard::check_type({ max_sise = 5, key = local.key }, "object({ max_size = optional(number), key = optional(string) })")
    schema  = provider::guard::check_schema({ size = "big", key = local.key }, { additionalProperties = { type = "number" } })
    cidrs   = provider::guard::check_cidrs(["10.0.0.0/16", "10.0.1.0/24", local.key])
    members = provider::guard::check_members(["prd", local.key], ["prod"])
    quoting = provider::guard::check_quoting({ region = "'a'", key = local.key })
    one     = provider::guard::check_exactly_one({ a = 1, b = 1, c = local.key })
    most    = provider::guard::check_at_most_one({ d = 1, e = 1, f = local.key })
    all     = provider::guard::check_all_or_none({ g = 1, h = "", i = local.key })
    version = provider::guard::check_version("main", "= ${local.key}")
  }
}`)
	w.Plan().Fails(`Did you mean "max_size"?`, "size must be a number", `overlaps "10.0.0.0/16"`, `Did you mean "prod"?`,
		"single quotes", `"a" and "b" are set`, `"d" and "e" are set`, `"g" is set`, `"main" is not a version`)
}

func TestRuleWarningBesideAnUnknownThatIsValid(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, laterKey+`
resource "guard_check" "inputs" {
  warnings = provider::guard::check_type({ max_sise = 5, key = local.key }, "object({ key = string })")
}`)
	w.Plan().OK().Shows("max_sise")
	w.Apply().OK()
	w.Plan().NoChanges().Shows("max_sise")
	w.Destroy().OK()
}

// This and the next test show the price of reporting a problem while a part of the value is unknown.
func TestRuleWarningThatGrowsAtApplyNeedsANewPlan(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, laterKey+`
resource "guard_check" "inputs" {
  warnings = provider::guard::check_type({ max_sise = 5, key = local.key }, "object({ key = number })")
}`)
	if applied := w.Apply(); applied.Code != 1 || applied.Count("inconsistent final plan") == 0 {
		t.Fatalf("the apply exited %d with:\n%s", applied.Code, applied.Output)
	}
	w.Apply().OK().Shows("max_sise", "key must be a number")
	w.Plan().NoChanges()
}

func TestFilteredRuleHidesALaterProblemUntilTheNextPlan(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	config := func(value string) string {
		return `
locals {
  problems = provider::guard::check_type({ legacy = 5, key = ` + value + ` }, "object({ key = number })")
}
resource "guard_check" "inputs" {
  errors = [for message in local.problems : message if !startswith(message, "legacy ")]
}`
	}
	w := acctest.New(t, config("1"))
	w.Apply().OK()
	w.Config(laterKey + config("local.key"))
	w.Apply().OK().Hides("key must be a number")
	w.Plan().Fails("key must be a number")
}

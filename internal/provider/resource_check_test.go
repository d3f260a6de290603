package provider_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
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

func assertBlock(condition, message, severity string) string {
	return fmt.Sprintf("  assert {\n    condition = %s\n    error_message = %s\n    severity = %s\n  }\n", condition, message, severity)
}

func checkBlock(kind, name string, body ...string) string {
	return fmt.Sprintf("%s \"guard_check\" %q {\n%s\n}\n", kind, name, strings.Join(body, "\n"))
}

// later makes local.yes a true, and local.text an "x", that are unknown until apply.
const later = `
resource "terraform_data" "later" {}
locals {
  yes  = terraform_data.later.id != "never"
  text = local.yes ? "x" : "y"
}
`

// reported lists the diagnostics of each address as "severity: summary".
func reported(result acctest.Result) map[string][]string {
	byAddress := map[string][]string{}
	for _, diagnostic := range result.Diagnostics() {
		byAddress[diagnostic.Address] = append(byAddress[diagnostic.Address], fmt.Sprintf("%s: %s", diagnostic.Severity, diagnostic.Summary))
	}
	for _, lines := range byAddress {
		slices.Sort(lines)
	}
	return byAddress
}

func TestCheckFailuresAtPlan(t *testing.T) {
	t.Parallel()
	rows := []struct {
		name, body string
		unknown    bool
		want       []string
	}{
		{name: "every_failure", body: assertBlock("false", `"One\nMore."`, "null") + assertBlock("true", `"Fine"`, "null") + assertBlock("false", `"Two"`, `"error"`) + assertBlock("false", `"Three"`, `"warning"`),
			want: []string{"error: One", "error: Two", "warning: Three"}},
		{name: "lists", body: `errors = ["A", null, ["B"]]` + "\n" + `warnings = toset(["C"])`, want: []string{"error: A", "error: B", "warning: C"}},
		{name: "keyed", body: `errors = { net = ["A"], none = null, one = "B" }` + "\n" + `warnings = tomap({ old = ["C"] })`, want: []string{"error: net: A", "error: one: B", "warning: old: C"}},
		{name: "empty_messages", body: assertBlock("false", `" "`, "null") + `errors = [""]`, want: []string{"error: The condition of assert block 1 is false", "error: errors holds an empty message"}},
		{name: "sensitive", body: assertBlock("sensitive(false)", `sensitive("Told")`, "null") + `value = sensitive("CANARY")`, want: []string{"error: Told"}},
		{name: "not_messages", body: `errors = { a = [var.flag] }`, want: []string{`error: errors["a"] holds a bool where a message belongs`}},
		{name: "null_condition", body: assertBlock("var.nothing", `"Never"`, "null"), want: []string{"error: The condition is null"}},
		{name: "null_message", body: assertBlock("false", "var.nothing", "null"), want: []string{"error: The condition of assert block 1 is false"}},
		{name: "bad_severity", body: assertBlock("true", `"Never"`, "var.word"), want: []string{"error: Invalid assert[0].severity"}},
		{name: "nothing", body: "errors = null"},
		{name: "beside_unknown", unknown: true, body: assertBlock("local.yes", `"Later"`, "null") + assertBlock("false", `"Now"`, "null"), want: []string{"error: Now"}},
		{name: "unknown_message", unknown: true, body: assertBlock("false", "local.text", "null"), want: []string{"error: The condition of assert block 1 is false"}},
		{name: "unknown_entry", unknown: true, body: `errors = { a = split(",", local.text), b = ["Now", local.text] }`, want: []string{"error: b: Now"}},
	}
	config := later + `
variable "nothing" { default = null }
variable "flag" { default = true }
variable "word" { default = "CANARY" }
`
	want := map[string][]string{}
	for _, row := range rows {
		config += checkBlock("resource", row.name, row.body)
		want["guard_check."+row.name] = row.want
		if !row.unknown {
			config += checkBlock("data", row.name, row.body)
			want["data.guard_check."+row.name] = row.want
		}
	}
	maps.DeleteFunc(want, func(_ string, lines []string) bool { return lines == nil })

	result := acctest.New(t, config).Plan("-json").Fails()
	if diff := cmp.Diff(want, reported(result)); diff != "" {
		t.Error(diff)
	}
	for _, diagnostic := range result.Diagnostics() {
		if diagnostic.Summary == "Two" && !strings.Contains(diagnostic.Snippet.Code, "condition = false") {
			t.Errorf("a failure points at %q", diagnostic.Snippet.Code)
		}
		if strings.Contains(diagnostic.Detail, "CANARY") || strings.Contains(diagnostic.Detail, "destroy") {
			t.Errorf("%s says: %s", diagnostic.Address, diagnostic.Detail)
		}
	}
}

func TestCheckGatesAModuleThroughItsLife(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
variable "legacy_values" { default = ["a"] }
variable "legacy_suffix" { default = "" }
module "legacy" {
  source     = "./legacy"
  depends_on = [guard_check.inputs]
}
output "failures" { value = guard_check.inputs.failures }
output "passed" { value = [guard_check.inputs.passed, data.guard_check.root.passed] }
output "value" { value = data.guard_check.root.value }
`+checkBlock("resource", "inputs",
		assertBlock(`length(var.legacy_values) == 0 || var.legacy_suffix != ""`, `"Legacy values need a legacy suffix."`, "null"),
		assertBlock("false", `"First warning."`, `"warning"`),
		assertBlock("false", `"Second warning."`, `"warning"`))+
		checkBlock("resource", "never", "count = 0", assertBlock("false", `"Never checked."`, "null"))+
		checkBlock("data", "root", `errors = var.legacy_suffix == "" ? ["No suffix."] : []`, `value = { a = [1] }`))
	w.Module("legacy", `resource "terraform_data" "inner" {}`)
	good, warnings := "-var=legacy_suffix=old", []string{"Warning: First warning.", "Warning: Second warning."}

	w.Validate().OK()
	w.Plan().Fails("Error: Legacy values need a legacy suffix.", "Error: No suffix.").Hides("terraform_data.inner", "Never checked", "GUARD_MODE")
	w.Apply(good).OK().Shows(warnings...)
	w.WantOutput("passed", `[true, true]`)
	w.WantOutput("value", `{"a": [1]}`)
	w.Plan(good).NoChanges().Shows(warnings...)
	w.Destroy().Fails("Legacy values need", "set GUARD_MODE=warn or run destroy with -refresh=false")

	w.Env["GUARD_MODE"] = "warn"
	w.Apply().OK().Shows("Warning: Legacy values need", "Warning: No suffix.", `GUARD_MODE overrides guard's mode with "warn"`)
	w.WantOutput("passed", `[false, false]`)
	w.WantOutput("failures", `["Legacy values need a legacy suffix."]`)
	w.Destroy().OK().Shows("2 destroyed")
}

func TestCheckModes(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
variable "condition" { default = false }
provider "guard" { mode = "warn" }
`+checkBlock("resource", "this", assertBlock("var.condition", `"No good."`, "null")))
	w.Apply().OK().Shows("Warning: No good.").Hides("GUARD_MODE")
	w.Write("null.tfvars", "condition = null")
	w.Plan("-var-file=null.tfvars").Fails("The condition is null")
	w.Env["GUARD_MODE"] = "lenient"
	w.Plan().Fails("GUARD_MODE is not a mode of guard")
	w.Env["GUARD_MODE"] = "enforce"
	w.Plan().Fails("Error: No good.", `overrides guard's mode with "enforce"`)
	w.Destroy("-refresh=false").OK().Shows("1 destroyed")
}

func TestCheckEvaluatesAtApplyWhatWasUnknown(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
variable "size" { default = "small" }
resource "terraform_data" "source" { input = var.size }
resource "terraform_data" "dependant" { input = [var.size, guard_check.this.value] }
locals { small = terraform_data.source.output == "small" }
`+checkBlock("resource", "this", assertBlock("local.small", `"Too ${terraform_data.source.output}."`, "null"), "value = 1")+
		checkBlock("resource", "listed", `errors = { size = local.small ? [] : ["Listed."] }`)+
		checkBlock("resource", "severity", assertBlock(`var.size == "small"`, `"Weighed."`, `local.small ? "warning" : "error"`))+
		checkBlock("data", "put_off", assertBlock("local.small", `"Read late."`, "null"))+
		checkBlock("resource", "blocks", `
  dynamic "assert" {
    for_each = split(",", terraform_data.source.output)
    content {
      condition     = assert.value == "small"
      error_message = "Dynamic."
    }
  }`))
	failures := []string{"Error: Too big.", "Error: size: Listed.", "Error: Weighed.", "Error: Read late.", "Error: Dynamic."}

	w.Apply("-var=size=big").Fails(failures...).Shows("terraform_data.source: Creation complete").Hides("terraform_data.dependant: Creating")
	w.Apply("-var=size=big").Fails(failures...)
	w.Apply().OK()
	w.Plan().NoChanges()
	// The checks are in state now, with conditions that were true.
	w.Apply("-var=size=big").Fails(failures...).Hides("terraform_data.dependant: Modifying")
}

func TestCheckKeepsOldSecretsHidden(t *testing.T) {
	t.Parallel()
	config := func(message, severity string, condition bool) string {
		return later + "variable \"secret\" {\n  default = \"CANARY\"\n  sensitive = true\n}\n" +
			checkBlock("resource", "this", assertBlock("true", message, "null"), assertBlock(fmt.Sprint(condition), `"Soon a rule."`, severity))
	}
	w := acctest.New(t, config(`"Not ${var.secret}."`, `"warning"`, false))
	w.Apply().OK().Hides("CANARY")

	// A warning that becomes a rule is one change, and leaves nothing stale.
	w.Config(config(`"Reworded, ${local.text}."`, `"error"`, true))
	w.Apply("-replace=terraform_data.later").OK().Hides("CANARY")
	w.Plan().NoChanges()
	w.Plan("-destroy").Changes().Hides("CANARY")
}

func TestCheckWarningsComeAndGoQuietlyInEveryForm(t *testing.T) {
	t.Parallel()
	config := later + `variable "warn" { default = "no" }` + "\n"
	for i, form := range []string{`["W"]`, `tolist(["W"])`, `toset(["W"])`, `{ a = ["W"] }`, `tomap({ a = ["W"] })`} {
		config += checkBlock("resource", fmt.Sprint("known_", i), `warnings = var.warn == "yes" ? `+form+` : null`)
		config += checkBlock("resource", fmt.Sprint("unknown_", i), `warnings = (local.yes ? var.warn : "") == "yes" ? `+form+` : null`)
	}
	w := acctest.New(t, config)
	w.Apply().OK().Hides("Warning")
	if warnings := w.Plan("-var=warn=yes", "-json").NoChanges().Diagnostics(); len(warnings) != 10 {
		t.Errorf("got %d warnings, want 10", len(warnings))
	}
	w.Apply("-var=warn=yes", "-replace=guard_check.known_0").OK()
	w.Plan().NoChanges()
}

func TestCheckExplainsAnUntypedNullOnOpenTofu(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := acctest.New(t, `variable "anything" { default = null }`+"\n"+checkBlock("data", "this", `errors = provider::guard::check_quoting(var.anything)`))
	if applied := w.Apply(); w.Engine.Tofu {
		applied.Fails("could not check errors", "a null without a type")
	} else {
		applied.OK()
	}
}

func TestCheckInWarnModeWithUnknownInputs(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, later+`
variable "mode" { default = "warn" }
provider "guard" { mode = var.mode == "unknown" ? (local.yes ? "warn" : "enforce") : sensitive(var.mode) }
output "failures" { value = guard_check.this.failures }
`+checkBlock("resource", "this", assertBlock("false", `"Not ${local.text}."`, "null"), `errors = { a = ["Now."], b = local.yes ? ["Later."] : [] }`))

	w.Plan("-var=mode=unknown").Fails("Error: a: Now.")
	w.Apply().OK()
	w.WantOutput("failures", `["Not x.", "a: Now.", "b: Later."]`)
	w.Plan().NoChanges()
	w.Destroy().OK()
}

func TestAWarningBecomesAnErrorAtApply(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
variable "severity" {}
variable "holds" { type = list(bool) }
resource "terraform_data" "severity" { input = var.severity }
resource "guard_check" "this" {
  count = length(var.holds)
  assert {
    condition     = var.holds[count.index]
    error_message = "Rule ${count.index} fails."
    severity      = terraform_data.severity.output
  }
}`)
	w.Apply("-var=severity=warning", "-var=holds=[false,true,false]").OK()
	w.Apply("-var=severity=error", "-var=holds=[true,false,false]").
		Fails("Error: Rule 1 fails.", "Error: Rule 2 fails.", "guard_check.this[0]: Modifications complete")
	w.Apply("-var=severity=error", "-var=holds=[true,true,true]").OK()
	w.Plan("-var=severity=error", "-var=holds=[true,true,true]").NoChanges()
	w.Plan("-var=severity=error", "-var=holds=[false,true,true]").Fails("Error: Rule 0 fails.")
}

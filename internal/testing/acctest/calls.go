package acctest

import (
	"fmt"
	"strings"
	"testing"
)

// A Call is one row in the test table of a function.
//
// In its expressions, g:: is short for provider::guard::. local.unknown is the string "x", local.unknown_true is true
// and local.unknown_list is ["x"], all three unknown at plan. var.secret is the sensitive string CANARY.
type Call struct {
	Name string
	Expr string
	// Want is an expression with the same value and type as Expr has after apply.
	Want string
	// UnknownAtPlan is whether any part of the result is unknown at plan.
	UnknownAtPlan bool
	// Sensitive is whether the result is.
	Sensitive bool
	// Error, in place of Want, is a part of the error with which the plan fails.
	Error string
	// BareNull marks a call with an argument that is a null or an unknown of no type. OpenTofu
	// never passes such a call to a provider, and makes its result unknown, so the row is for Terraform.
	BareNull bool
}

const callFixtures = `
variable "secret" {
  default   = "CANARY"
  sensitive = true
}
resource "terraform_data" "later" {}
locals {
  unknown_true = terraform_data.later.id != "never"
  unknown      = local.unknown_true ? "x" : "y"
  unknown_list = split(",", local.unknown)
}
`

// CheckCalls runs a table through the engine under test. The rows that succeed share one plan, apply,
// second plan and destroy, and those that fail share one plan. Nothing may print the secret.
func CheckCalls(t *testing.T, calls []Call) {
	t.Helper()
	NeedFunctions(t)
	var good, bad []Call
	for _, call := range calls {
		switch {
		case call.BareNull && CLI(t).Tofu:
		case call.Error == "":
			good = append(good, call)
		default:
			bad = append(bad, call)
		}
	}
	if len(good) > 0 {
		checkResults(t, good)
	}
	if len(bad) > 0 {
		checkErrors(t, bad)
	}
}

func expand(expr string) string { return strings.ReplaceAll(expr, "g::", "provider::guard::") }

func checkResults(t *testing.T, calls []Call) {
	t.Helper()
	var config strings.Builder
	for i, call := range calls {
		// A tuple around a value makes its type count in the comparison, also that of a null.
		// The CLI prints each result that is not sensitive, so a secret that has lost its mark shows.
		fmt.Fprintf(&config, `
locals {
  got_%[1]d  = %[2]s
  text_%[1]d = jsonencode(local.got_%[1]d)
}
output "printed_%[1]d" {
  value = [local.text_%[1]d, "hidden"][issensitive(local.text_%[1]d) ? 1 : 0]
}
output "row_%[1]d" {
  sensitive = true
  value     = { got = local.text_%[1]d, equal = [local.got_%[1]d] == [%[3]s], sensitive = issensitive(local.got_%[1]d) }
}
`, i, expand(call.Expr), expand(call.Want))
	}
	w := New(t, callFixtures+config.String())
	plan := w.SavedPlan()
	w.Apply("tfplan").OK().Hides("CANARY")

	for i, call := range calls {
		name := fmt.Sprintf("row_%d", i)
		row := Output[struct {
			Got              string
			Equal, Sensitive bool
		}](w, name)
		unknownParts, _ := plan.OutputChanges[name].AfterUnknown.(map[string]any)
		if unknown := unknownParts["got"] == true; unknown != call.UnknownAtPlan {
			t.Errorf("%s: unknown at plan is %t, want %t", call.Name, unknown, call.UnknownAtPlan)
		}
		if !row.Equal {
			t.Errorf("%s: got %s, want the value and type of %s", call.Name, row.Got, call.Want)
		}
		if row.Sensitive != call.Sensitive {
			t.Errorf("%s: sensitive is %t, want %t", call.Name, row.Sensitive, call.Sensitive)
		}
	}
	w.Plan().NoChanges()
	w.Destroy().OK()
}

func checkErrors(t *testing.T, calls []Call) {
	t.Helper()
	w := New(t, callFixtures)
	for i, call := range calls {
		// Variables are unknown while the CLI validates, so this defers every call to the plan, where all of them run.
		w.Write(fmt.Sprintf("row_%d.tf", i), fmt.Sprintf("output \"row_%d\" {\n  sensitive = true\n  value = [for _ in var.once : %s]\n}\n", i, expand(call.Expr)))
	}
	w.Write("once.tf", "variable \"once\" {\n  type    = list(number)\n  default = [1]\n}\n")

	reported := map[string]string{}
	for _, diagnostic := range w.Plan("-json").Fails().Diagnostics() {
		text := diagnostic.Summary + ": " + diagnostic.Detail
		if strings.Contains(text, "CANARY") {
			t.Errorf("the secret is in: %s", text)
		}
		if diagnostic.Range != nil {
			reported[diagnostic.Range.Filename] += text
		}
	}
	for i, call := range calls {
		if got := reported[fmt.Sprintf("row_%d.tf", i)]; !strings.Contains(unwrap(got), unwrap(call.Error)) {
			t.Errorf("%s: got the error %q, want one with %q", call.Name, got, call.Error)
		}
	}
}

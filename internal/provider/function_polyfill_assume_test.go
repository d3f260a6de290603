package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestPolyfillAssumeCalls(t *testing.T) {
	t.Parallel()
	acctest.CheckCalls(t, []acctest.Call{
		{Name: "assumenotnull of a secret", Expr: `g::assumenotnull(var.secret)`, Want: `"CANARY"`, Sensitive: true},
		{Name: "assumenotnull of a null part", Expr: `g::assumenotnull([null])`, Want: `[null]`},
		{Name: "assumenotnull of null", Expr: `g::assumenotnull(tostring(null))`, Error: "but it is null"},
		{Name: "assumenotnull of no type", Expr: `g::assumenotnull(yamldecode(local.unknown)) != null`, Want: `true`, UnknownAtPlan: true},
		{Name: "assumenotnull of no type, converted", Expr: `g::assumenotnull(g::convert(yamldecode(local.unknown), "string")) != null`, Want: `true`, BareNull: true},
		{Name: "assumenotnull of no type, wrapped", Expr: `g::assumenotnull(g::convert([yamldecode(local.unknown)], "list(string)")[0]) != null`, Want: `true`},

		{Name: "assumestringprefix of a secret", Expr: `g::assumestringprefix(var.secret, "CAN")`, Want: `"CANARY"`, Sensitive: true},
		{Name: "assumestringprefix of null", Expr: `g::assumestringprefix(null, "a")`, Want: `tostring(null)`},
		{Name: "assumestringprefix does not exclude null", Expr: `g::assumestringprefix(local.unknown_true ? "x" : null, "") != null`, Want: `true`, UnknownAtPlan: true},
		{Name: "assumestringprefix of an unknown prefix", Expr: `g::assumestringprefix("xy", local.unknown)`, Want: `"xy"`, UnknownAtPlan: true},
		{Name: "assumestringprefix broken", Expr: `g::assumestringprefix(var.secret, "CAT")`, Error: "does not begin with the assumed prefix"},
		{Name: "assumestringprefix against what is known", Expr: `g::assumestringprefix("a-${local.unknown}", "b-")`, Error: "does not begin with the assumed prefix"},

		{Name: "assumelistlength of a secret", Expr: `g::assumelistlength(tolist([var.secret]), 1, 1)`, Want: `tolist(["CANARY"])`, Sensitive: true},
		{Name: "assumelistlength keeps an empty list's type", Expr: `g::assumelistlengthmax(compact([]), 0)`, Want: `compact([])`},
		{Name: "assumelistlength of an unknown", Expr: `g::assumelistlengthmin(local.unknown_list, 1)`, Want: `tolist(["x"])`, UnknownAtPlan: true},
		{Name: "assumesetlength of null", Expr: `g::assumesetlength(true ? null : toset([1]), 1, 2) == null`, Want: `true`},
		{Name: "assumemaplength of an object", Expr: `g::assumemaplengthmin({ a = 1 }, 1)`, Want: `tomap({ a = 1 })`},
		{Name: "assumelistlength broken", Expr: `g::assumelistlength([var.secret], 2, 3)`, Error: "the list has fewer elements than were assumed"},
		{Name: "assumelistlength blames its bound", Expr: `g::assumelistlength([], 0, 1.5)`, Error: `"max" parameter: must be a whole number from 0`},
		{Name: "assumemaplength of a null bound", Expr: `g::assumemaplengthmax({}, null)`, Error: "must not be null"},

		{Name: "assumeequal is known at plan", Expr: `g::assumeequal(local.unknown_list, tolist(["x"]))`, Want: `tolist(["x"])`},
		{Name: "assumeequal converts", Expr: `g::assumeequal("1", 1)`, Want: `1`},
		{Name: "assumeequal of nulls", Expr: `g::assumeequal(tostring(null), tostring(null)) == null`, Want: `true`},
		{Name: "assumeequal of a secret", Expr: `g::assumeequal(var.secret, var.secret)`, Want: `"CANARY"`, Sensitive: true},
		{Name: "assumeequal broken beside an unknown", Expr: `g::assumeequal({ a = local.unknown, b = var.secret }, { a = "x", b = "y" })`, Error: "at b: the value is not the one that was assumed"},
	})
}

const polyfillLaterValues = `
variable "later" {
  type = object({ text = string, other = string, list = list(string), set = set(string), map = map(string) })
  default = { text = "id-1", other = "id-1", list = ["a", "b"], set = ["a", "b"], map = { a = 1, b = 2 } }
}
resource "terraform_data" "x" {
  input = var.later
}
resource "null_resource" "x" {}
module "m" {
  source = "./m"
  id     = null_resource.x.id
}
locals {
  later = terraform_data.x.output
}
`

// A polyfillAssumption lets a condition on a value be known at plan. In both, @ stands for the value.
type polyfillAssumption struct{ name, value, call, condition string }

func polyfillAssumptions() []polyfillAssumption {
	all := []polyfillAssumption{
		{"id", "null_resource.x.id", `g::assumenotnull(@)`, `@ != null`},
		{"output", "module.m.id", `g::assumenotnull(@)`, `@ != null`},
		{"notnull", "local.later.other", `g::assumenotnull(@)`, `@ != null`},
		{"prefix", "local.later.text", `g::assumestringprefix(@, "id-")`, `startswith(@, "id")`},
		{"equal", "local.later.text", `g::assumeequal(@, "id-1")`, `@ == "id-1"`},
	}
	for _, kind := range []string{"list", "set", "map"} {
		all = append(all,
			polyfillAssumption{kind, "local.later." + kind, "g::assume" + kind + "length(g::assumenotnull(@), 2, 2)", `length(@) == 2`},
			polyfillAssumption{kind + "_min", "local.later." + kind, "g::assume" + kind + "lengthmin(@, 2)", `length(@) > 1`},
			polyfillAssumption{kind + "_max", "local.later." + kind, "g::assume" + kind + "lengthmax(@, 2)", `length(@) < 3`},
		)
	}
	return all
}

func polyfillCountConfig(assume bool) string {
	var config strings.Builder
	for _, a := range polyfillAssumptions() {
		value := a.value
		if assume {
			value = strings.NewReplacer("@", a.value, "g::", "provider::guard::").Replace(a.call)
		}
		fmt.Fprintf(&config, "locals {\n  %s_value = %s\n}\nresource \"terraform_data\" %[1]q {\n  count = %[3]s ? 1 : 0\n}\n",
			a.name, value, strings.ReplaceAll(a.condition, "@", "local."+a.name+"_value"))
	}
	return polyfillLaterValues + config.String()
}

func polyfillCountWorkspace(t *testing.T, config string) *acctest.Workspace {
	t.Helper()
	w := acctest.New(t, config)
	w.AddProvider("null")
	w.Module("m", "variable \"id\" {}\noutput \"id\" { value = var.id }")
	return w
}

func TestPolyfillAssumptionsReachThePlan(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	counts := len(polyfillAssumptions())
	w := polyfillCountWorkspace(t, polyfillCountConfig(false))
	if failed := w.Plan().Fails().Count("Invalid count argument"); failed != counts {
		t.Errorf("without assumptions, %d of %d counts fail", failed, counts)
	}
	w.Config(polyfillCountConfig(true))
	w.Plan().Changes().Shows(fmt.Sprintf("%d to add", counts+2), "terraform_data.id[0] will be created")
	w.Lifecycle()
}

func TestPolyfillBrokenAssumptionsFailAtApply(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := polyfillCountWorkspace(t, polyfillCountConfig(true))
	w.Write("terraform.tfvars", `later = { text = "CANARY", other = null, list = ["a"], set = ["a", "b", "c"], map = {} }`)
	w.SavedPlan()
	var reported strings.Builder
	for _, diagnostic := range w.Apply("-json", "tfplan").Fails().Diagnostics() {
		reported.WriteString(diagnostic.Detail + "\n")
	}
	for text, times := range map[string]int{
		"but it is null": 1, "does not begin with the assumed prefix": 1, "not the one that was assumed": 1,
		"list has fewer elements": 2, "set has more elements": 2, "map has fewer elements": 2, "CANARY": 0,
	} {
		if got := strings.Count(reported.String(), text); got != times {
			t.Errorf("%q is reported %d times, want %d, in:\n%s", text, got, times, &reported)
		}
	}
}

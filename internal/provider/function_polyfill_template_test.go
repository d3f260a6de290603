package provider_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestPolyfillTemplateStringAndConvert(t *testing.T) {
	t.Parallel()
	acctest.CheckCalls(t, []acctest.Call{
		{Name: "a template from an expression", Expr: `g::templatestring(base64decode("SGkgJHtufQ=="), { n = "x" })`, Want: `"Hi x"`},
		{Name: "sensitive vars", Expr: `g::templatestring("$${a}", sensitive({ a = "x" }))`, Want: `"x"`, Sensitive: true},
		{Name: "a sensitive template", Expr: `g::templatestring("${var.secret}$${1}", {})`, Want: `"CANARY1"`, Sensitive: true},
		{Name: "one interpolation keeps its type", Expr: `g::templatestring("$${toset(a)}", { a = [1] })`, Want: `toset([1])`},
		{Name: "an unknown template", Expr: `g::templatestring("${local.unknown}$${a}", { a = 1 })`, Want: `"x1"`, UnknownAtPlan: true},
		{Name: "unknown vars", Expr: `g::templatestring("$${x}", zipmap(local.unknown_list, [1]))`, Want: `1`, UnknownAtPlan: true},
		{Name: "an unknown variable", Expr: `g::templatestring("%%{ for v in l }$${upper(v)}%%{ endfor }", { l = local.unknown_list })`, Want: `"X"`, UnknownAtPlan: true},
		{Name: "an unknown variable that is not used", Expr: `g::templatestring("$${a}!", { a = "a", b = local.unknown })`, Want: `"a!"`},
		{Name: "the start of an unknown result", Expr: `startswith(g::templatestring("id-$${a}", { a = local.unknown }), "id")`, Want: `true`},
		{Name: "a null variable", Expr: `g::templatestring("$${a == null}", { a = null })`, Want: `true`},
		{Name: "a null template", Expr: `g::templatestring(null, {})`, Error: "must not be null"},
		{Name: "vars of the wrong type", Expr: `g::templatestring("", [])`, Error: `"vars" parameter: must be an object or a map`},
		{Name: "a missing variable", Expr: `g::templatestring("a\n $${naem}", { name = 1 })`, Error: `in the template at line 2, column 4: vars has no "naem"; the nearest is "name"`},
		{Name: "a function fails on a secret", Expr: `g::templatestring("$${tonumber(a)}", { a = var.secret })`, Error: "line 1, column 3: tonumber failed on argument 1: a number is required"},
		{Name: "an inner argument is not an outer one", Expr: `g::templatestring("$${replace(1, 2, null)}", {})`, Error: `in the template at line 1, column 3: replace failed on argument 3`},
		{Name: "a function that needs files", Expr: `g::templatestring("$${file(\"a\")}", {})`, Error: "file needs the file system; call it outside the template, and pass the value in vars"},

		{Name: "convert with defaults", Expr: `g::convert([{ z = 1 }], "list(object({ a = optional(number, 7) }))")`, Want: `tolist([{ a = 7 }])`},
		{Name: "convert keeps known parts", Expr: `g::convert({ a = 1, b = local.unknown }, "map(string)").a`, Want: `"1"`},
		{Name: "convert keeps unknown parts", Expr: `g::convert({ a = 1, b = local.unknown }, "map(string)")`, Want: `tomap({ a = "1", b = "x" })`, UnknownAtPlan: true},
		{Name: "convert of an unknown", Expr: `g::convert(local.unknown_list, "set(string)")`, Want: `toset(["x"])`, UnknownAtPlan: true},
		{Name: "convert of a set of unknown length", Expr: `g::convert(toset([length(local.unknown), 1]), "list(string)")`, Want: `tolist(["1"])`, UnknownAtPlan: true},
		{Name: "convert to an unknown type", Expr: `g::convert(1, local.unknown_true ? "string" : "number")`, Want: `"1"`, UnknownAtPlan: true},
		{Name: "convert of a typed null", Expr: `g::convert(tostring(null), "number")`, Want: `tonumber(null)`},
		{Name: "convert of a bare null", Expr: `g::convert(null, "string")`, Want: `tostring(null)`, BareNull: true},
		{Name: "convert of a bare null in a tuple", Expr: `g::convert([null], "list(string)")[0]`, Want: `tostring(null)`},
		{Name: "convert of a secret", Expr: `g::convert([var.secret], "set(string)")`, Want: `toset(["CANARY"])`, Sensitive: true},
		{Name: "convert names the place", Expr: `g::convert([{ size = var.secret }], "list(object({ size = number }))")`, Error: `"value" parameter: at [0].size: a number is required`},
		{Name: "convert to no type", Expr: `g::convert(1, "list(strng)")`, Error: `"type" parameter: the type is not valid at line 1, column 6`},
	})
}

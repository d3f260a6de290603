package provider_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestFlowFunctions(t *testing.T) {
	t.Parallel()
	acctest.CheckCalls(t, []acctest.Call{
		{Name: "require hands its value on", Expr: `g::require({ a = toset([1]) }, true, "no")`, Want: `{ a = toset([1]) }`},
		{Name: "require passes null through", Expr: `g::require(null, true, "no")`, Want: `null`, BareNull: true},
		{Name: "require takes a typed null", Expr: `g::require(tostring(null), true, null) == null`, Want: `true`},
		{Name: "require keeps the type of a null part", Expr: `g::require([tostring(null)], true, "no")`, Want: `[tostring(null)]`},
		{Name: "require with an unknown condition", Expr: `g::require("a", local.unknown_true, local.unknown)`, Want: `"a"`},
		{Name: "require keeps known parts", Expr: `g::require({ a = "a", b = local.unknown }, true, "no").a`, Want: `"a"`},
		{Name: "require keeps refinements", Expr: `startswith(g::require("p-${local.unknown}", true, "no"), "p")`, Want: `true`},
		{Name: "require of a secret", Expr: `g::require(var.secret, true, "no")`, Want: `"CANARY"`, Sensitive: true},
		{Name: "require fails", Expr: `g::require(var.secret, false, "Pick a smaller size.")`, Error: "Pick a smaller size."},
		{Name: "require fails on an unknown value", Expr: `g::require(local.unknown, false, "Too early")`, Error: "Too early"},
		{Name: "require fails with an unknown message", Expr: `g::require(1, false, local.unknown)`, Error: "its message is not known until apply"},
		{Name: "require fails with a null message", Expr: `g::require(1, false, null)`, Error: "its message is empty"},
		{Name: "require refuses a null condition", Expr: `g::require(1, null, "no")`, Error: `Invalid value for "condition" parameter`},

		{Name: "after stays known", Expr: `g::after(["a"], local.unknown, tostring(null))`, Want: `["a"]`},
		{Name: "after what is switched off", Expr: `g::after("a", [one([])])`, Want: `"a"`},
		{Name: "after with no dependency", Expr: `g::after(0.1)`, Want: `0.1`},
		{Name: "after of null", Expr: `g::after(tostring(null), local.unknown) == null`, Want: `true`},
		{Name: "after of an unknown", Expr: `g::after(local.unknown_list, 1)`, Want: `tolist(["x"])`, UnknownAtPlan: true},
		{Name: "after a secret", Expr: `g::after("a", var.secret)`, Want: `"a"`, Sensitive: true},

		{Name: "defer with known dependencies", Expr: `g::defer("a", "b", tostring(null))`, Want: `"a"`},
		{Name: "defer with an unknown one", Expr: `g::defer({ a = 1 }, "b", local.unknown)`, Want: `{ a = 1 }`, UnknownAtPlan: true},
		{Name: "defer with an unknown part", Expr: `g::defer("a", { id = local.unknown })`, Want: `"a"`, UnknownAtPlan: true},
		{Name: "defer of null", Expr: `g::defer(null, local.unknown)`, Want: `null`, UnknownAtPlan: true, BareNull: true},
		{Name: "defer of a secret", Expr: `g::defer(var.secret, local.unknown)`, Want: `"CANARY"`, UnknownAtPlan: true, Sensitive: true},
		{Name: "defer keeps the type", Expr: `g::defer({ a = 1 }, local.unknown).b`, Error: `does not have an attribute named "b"`},
	})
}

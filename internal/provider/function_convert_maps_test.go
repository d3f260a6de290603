package provider_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestConvertMapsWithoutElementsToObjects(t *testing.T) {
	t.Parallel()
	const unknownMap = `(local.unknown_true ? tomap({ a = "1" }) : tomap({}))`
	acctest.CheckCalls(t, []acctest.Call{
		{
			Name: "an optional tuple", Expr: `g::convert(` + unknownMap + `, "object({ a = number, b = optional(tuple([any])) })").a`,
			Want: `1`, UnknownAtPlan: true,
		},
		{
			Name: "an optional object keeps its type", Expr: `g::convert(` + unknownMap + `, "object({ b = optional(object({ x = string })) })").b == null`,
			Want: `true`, UnknownAtPlan: true,
		},
		{
			Name: "deeper down", Expr: `g::convert(local.unknown_true ? [{ k = tomap({ a = "1" }) }] : [], "list(object({ k = object({ a = number, b = optional(tuple([bool])) }) }))")[0].k.a`,
			Want: `1`, UnknownAtPlan: true,
		},
		{Name: "a null map", Expr: `g::convert([true ? null : tomap({ a = "1" })], "list(object({ b = optional(tuple([bool])) }))")[0] == null`, Want: `true`},
		{Name: "a required attribute that no element can be", Expr: `g::convert(` + unknownMap + `, "object({ a = list(string) })")`, Error: `Invalid value for "value" parameter`},
	})
}

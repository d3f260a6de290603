package builtin

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func TestFunctionsInAPlainContext(t *testing.T) {
	t.Parallel()
	ctx := &hcl.EvalContext{Functions: Functions(), Variables: map[string]cty.Value{
		"unknown": cty.DynamicVal,
		"secret":  cty.StringVal("a").Mark("sensitive"),
	}}
	for source, want := range map[string]cty.Value{
		`upper("a")`:                        cty.StringVal("A"),
		`upper(secret)`:                     cty.StringVal("A").Mark("sensitive"),
		`length([secret, unknown])`:         cty.NumberIntVal(2).Mark("sensitive"),
		`lookup({a = 1, b = unknown}, "a")`: cty.NumberIntVal(1),
		`merge({a = unknown}, null)`:        cty.ObjectVal(map[string]cty.Value{"a": cty.DynamicVal}),
		`merge(unknown, {})`:                cty.DynamicVal,
		`max([1, 2]...)`:                    cty.NumberIntVal(2),
		`try(tonumber("a"), 1)`:             cty.NumberIntVal(1),
		`can(upper())`:                      cty.False,
		`try(indent(1e15, "a"), "")`:        cty.DynamicVal,
	} {
		expr, _ := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
		if got, diags := expr.Value(ctx); diags.HasErrors() || !got.RawEquals(want) {
			t.Errorf("%s: got %#v, %v; want %#v", source, got, diags, want)
		}
	}
	for _, name := range []string{"file", "timestamp", "uuid", "sensitive"} {
		if _, offered := Functions()[name]; offered {
			t.Errorf("%s is offered", name)
		}
	}
}

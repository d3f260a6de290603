package function_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	guard "github.com/terraformproviderguard/terraform-provider-guard/internal/function"
)

var specs = guard.Specs()

func call(name string, args ...cty.Value) (cty.Value, error) {
	return function.New(specs[name]).Call(args)
}

func evaluate(t *testing.T, source string) (cty.Value, hcl.Diagnostics) {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "row", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	scope := &hcl.EvalContext{
		Variables: map[string]cty.Value{
			"unknown":        cty.UnknownVal(cty.String),
			"unknown_number": cty.UnknownVal(cty.Number),
			"unknown_list":   cty.UnknownVal(cty.List(cty.String)),
			"untyped":        cty.DynamicVal,
			"null_list":      cty.NullVal(cty.List(cty.String)),
			"no_bools":       cty.ListValEmpty(cty.Bool),
			"infinity":       cty.PositiveInfinity,
		},
		Functions: map[string]function.Function{
			"toset":  stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
			"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
			"tomap":  stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		},
	}
	for name, spec := range specs {
		scope.Functions[name] = function.New(spec)
	}
	return expr.Value(scope)
}

// A row expects one of: messages, each by a part of its text; an unknown result; a value; or an error.
// The word CANARY must be in no message and no error.
type row struct {
	name, expr string
	finds      []string
	unknown    bool
	gives      string
	fails      string
}

func finds(parts ...string) []string { return parts }

func checkRows(t *testing.T, rows []row) {
	t.Helper()
	t.Parallel()
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			got, diags := evaluate(t, row.expr)
			switch {
			case row.fails != "" || diags.HasErrors():
				if row.fails == "" || !diags.HasErrors() || !strings.Contains(diags.Error(), row.fails) || strings.Contains(diags.Error(), "CANARY") {
					t.Errorf("got %.1000v, want the error %q", diags, row.fails)
				}
			case row.unknown || !got.IsKnown():
				if row.unknown == got.IsKnown() {
					t.Errorf("got %#v, want unknown to be %t", got, row.unknown)
				}
			case row.gives != "":
				want, _ := evaluate(t, row.gives)
				if want, err := convert.Convert(want, got.Type()); err != nil || !got.RawEquals(want) {
					t.Errorf("got %#v, want %s", got, row.gives)
				}
			default:
				checkMessages(t, got, row.finds)
			}
		})
	}
}

func checkMessages(t *testing.T, got cty.Value, want []string) {
	t.Helper()
	if got.LengthInt() != len(want) {
		t.Fatalf("got %#v, want %q", got, want)
	}
	for i, message := range got.AsValueSlice() {
		if text := message.AsString(); !strings.Contains(text, want[i]) || strings.Contains(text, "CANARY") {
			t.Errorf("got %q, want %q", text, want[i])
		}
	}
}

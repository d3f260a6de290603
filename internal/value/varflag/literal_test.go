package varflag

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func TestEveryShortStringOfSignsReadsBack(t *testing.T) {
	t.Parallel()
	var try func(text string, more int)
	try = func(text string, more int) {
		want := cty.StringVal(text)
		written, _ := Literal(want)
		expr, diags := hclsyntax.ParseExpression([]byte(cty.NormalizeString(written)), "", hcl.InitialPos)
		if got, _ := expr.Value(nil); diags.HasErrors() || !got.RawEquals(want) {
			t.Fatalf("%q is written as %s, which reads as %#v", text, written, got)
		}
		if more > 0 {
			for _, sign := range "$%{~\\\n\u0303" {
				try(text+string(sign), more-1)
			}
		}
	}
	try("", 5)
}

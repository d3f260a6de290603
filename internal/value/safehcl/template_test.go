package safehcl

import (
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

func TestNestingIsMeasuredOnTheTokens(t *testing.T) {
	t.Parallel()
	const many = 2 * limits.MaxDepth
	for _, row := range []struct {
		name, expr string
		want       error
	}{
		{"brackets at the limit", nested(limits.MaxDepth-1, "(", "1", ")"), nil},
		{"many items", "[" + strings.Repeat("-1 + a[0], ", many) + "]", nil},
		{"many lines of an object", "{\n" + strings.Repeat("a = -1\nb = [-1] # note\n", many) + "}", nil},
		{"many directives", `"` + strings.Repeat("%{ if !a }${-1}%{ endif }", many) + `"`, nil},
		{"operators in text", `"` + strings.Repeat("(-!", many) + `"`, nil},
		{"brackets past the limit", nested(limits.MaxDepth, "(", "1", ")"), limits.ErrDepth},
		{"strings", nested(many, `"${`, "1", `}"`), limits.ErrDepth},
		{"heredocs", nested(many, "<<E\n${", "1", "}\nE\n"), limits.ErrDepth},
		{"closers that do not match", strings.Repeat("(]", many), limits.ErrDepth},
		{"unary operators", strings.Repeat("-\n", many) + "1", limits.ErrDepth},
		{"binary operators", strings.Repeat("1 + ", many) + "1", limits.ErrDepth},
		{"conditionals", strings.Repeat("a ? 1 : ", many) + "1", limits.ErrDepth},
		{"indexes", "a" + strings.Repeat("[a]", many), limits.ErrDepth},
		{"splats", "a" + strings.Repeat(".*.a", many), limits.ErrDepth},
		{"operators on the lines of a for", "{\n/* note */ for v in a : v => " + strings.Repeat("!\n", many) + "v }", limits.ErrDepth},
		{"chains that begin with chains", nested(20, "(", "1", strings.Repeat(" + 1", 20)+")"), limits.ErrDepth},
	} {
		if _, err := ParseTemplate("${" + row.expr + "}"); !errors.Is(err, row.want) {
			t.Errorf("%s: got %v, want %v", row.name, err, row.want)
		}
	}
}

func TestPositionsSurviveParsingInPieces(t *testing.T) {
	t.Parallel()
	_, err := ParseTemplate("\uFEFF" + strings.Repeat("line\n", 1000) + "é ${1 1}")
	if located, _ := errors.AsType[*Error](err); located == nil || located.Pos.Line != 1001 || located.Pos.Column != 7 {
		t.Errorf("got %v", err)
	}
}

// FuzzTemplate compares the parsing in pieces and the checked evaluation with HCL's own.
func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{
		"a\n\n  b $c %d\n${~ s ~}\n \n\uFEFFe\n$${f}\r\n",
		"\uFEFF\uFEFFa\nb",
		"%{ for k, v in o ~}\n${k}\n%{ if v != null }x%{ else }${n / 3}%{ endif }\n%{ endfor }\nz\n",
		`${[for v in l : { (v) = l[*], "k${n}" = o.a[0] } if v != u][0]}`,
		"${n > 1 && true ? l.0 : -n}${<<-E\n  a\n  ${s}\n  E\n}",
		"${{ for v in l : s => v... }[s][n % 2]}",
	} {
		f.Add(seed)
	}
	variables := map[string]cty.Value{
		"s": cty.StringVal("x"), "n": cty.NumberIntVal(2), "u": cty.UnknownVal(cty.String),
		"l": cty.ListVal([]cty.Value{cty.StringVal("p"), cty.StringVal("1")}),
		"o": cty.ObjectVal(map[string]cty.Value{"a": cty.TupleVal([]cty.Value{cty.True}), "b": cty.NullVal(cty.String)}),
	}
	f.Fuzz(func(t *testing.T, source string) {
		var got cty.Value
		expr, err := parseInPieces([]byte(cty.NormalizeString(source)), 1)
		if err == nil {
			got, err = Evaluate(expr, variables, nil)
		}
		if limits.Exceeded(err) {
			return
		}
		var want cty.Value
		plain, diags := hclsyntax.ParseTemplate([]byte(cty.NormalizeString(source)), "", hcl.InitialPos)
		if !diags.HasErrors() {
			want, diags = plain.Value(&hcl.EvalContext{Variables: variables})
		}
		if (err != nil) != diags.HasErrors() || err == nil && want.IsWhollyKnown() && !got.RawEquals(want) {
			t.Errorf("got %#v, %v; want %#v, %v", got, err, want, diags)
		}
	})
}

package safehcl

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomCase returns a type's text, and a maker of values that mostly fit it.
func randomCase(random *rand.Rand, depth int) (string, func() cty.Value) {
	primitive := func() cty.Value {
		return pick(random, cty.StringVal("1"), cty.StringVal("1"), cty.StringVal("true"), cty.NumberIntVal(1), cty.NumberFloatVal(2.5), cty.True,
			cty.NullVal(cty.DynamicPseudoType), cty.NullVal(cty.String), cty.UnknownVal(cty.String))
	}
	if depth == 0 {
		return pick(random, "string", "string", "number", "bool", "any"), primitive
	}
	inner, makeInner := randomCase(random, random.IntN(depth))
	kind := pick(random, "list", "set", "map", "tuple", "object", "object")
	text := fmt.Sprintf("%s(%s)", kind, inner)
	switch kind {
	case "tuple":
		text = fmt.Sprintf("tuple([%s, any])", inner)
	case "object":
		text = fmt.Sprintf("object({ a = %s, b = %s })", pick(random, inner, "optional("+inner+")"), pick(random, "optional(string)", "optional(number, 7)", "optional(any, [])", "optional(list(object({ c = optional(bool, true) })), [{}])"))
	}
	return text, func() cty.Value {
		if random.IntN(15) == 0 {
			return primitive()
		}
		names, parts := []string{"a", "b", "c"}[:random.IntN(4)], []cty.Value{}
		for range names {
			parts = append(parts, makeInner())
		}
		like := pick(random, cty.List(cty.Bool), cty.Set(cty.Bool))
		if kind == "map" || kind == "object" {
			like = cty.Map(cty.Bool)
		}
		if len(parts) > 0 && sameTypes(parts) && parts[0].Type() != cty.DynamicPseudoType && random.IntN(3) == 0 {
			return collect(like, names, parts)
		}
		return Structure(like, names, parts)
	}
}

var errLibraryPanicked = errors.New("the library panicked")

func libraryConvert(t *testing.T, source string, value cty.Value) (_ cty.Value, err error) {
	t.Helper()
	defer func() {
		if recover() != nil {
			err = errLibraryPanicked
		}
	}()
	expr, _ := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	if defaults != nil {
		value = defaults.Apply(value)
	}
	return convert.Convert(value, ty)
}

func TestConvertAgreesWithTheLibraries(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	converted, differing := 0, 0
	for range 20_000 {
		source, makeValue := randomCase(random, 3)
		value := makeValue()
		want, wantErr := libraryConvert(t, source, value)
		got, err := mustParse(t, source).Convert(value)
		if err == nil {
			converted++
		}
		if errors.Is(wantErr, errLibraryPanicked) {
			continue
		}
		// cty gives a list that comes from a set of unknown length the set's element type.
		if err == nil && !got.IsWhollyKnown() && strings.Contains(value.GoString(), "SetVal") {
			continue
		}
		if (err == nil) != (wantErr == nil) || err == nil && !got.RawEquals(want) && want.Type().Equals(want.Type().WithoutOptionalAttributesDeep()) {
			if differing++; differing < 8 {
				t.Errorf("%#v\nas %s\n got %#v, %v\nwant %#v, %v", value, source, got, err, want, wantErr)
			}
		}
	}
	if converted < 5_000 || differing > 0 {
		t.Errorf("%d values converted, and %d differ", converted, differing)
	}
}

func mustParse(t testing.TB, source string) Type {
	t.Helper()
	parsed, err := ParseType(source)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

package function_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/valuegen"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// agrees reports whether a result at apply keeps all that the plan knew.
func agrees(planned, applied cty.Value) bool {
	switch {
	case planned.IsWhollyKnown():
		return planned.RawEquals(applied) || planned.IsNull() && applied.IsNull()
	case !planned.IsKnown():
		return applied.Type().TestConformance(planned.Type()) == nil && (planned.Range().CouldBeNull() || !applied.IsNull())
	case applied.IsNull():
		return false
	case planned.Type().IsSetType():
		return planned.LengthInt() >= applied.LengthInt()
	case planned.LengthInt() != applied.LengthInt():
		return false
	}
	appliedParts := applied.AsValueSlice()
	for i, part := range planned.AsValueSlice() {
		if !agrees(part, appliedParts[i]) {
			return false
		}
	}
	return true
}

// keepsProblems reports whether the problems that a rule found at plan are all there at apply, in the same words.
func keepsProblems(name string, planned, applied cty.Value) bool {
	if !strings.HasPrefix(name, "check_") || !planned.IsKnown() || planned.LengthInt() == 0 {
		return false
	}
	for _, message := range planned.AsValueSlice() {
		// These messages name other parts of the value, which a part that was unknown can join or displace.
		stem := message.AsString()
		for _, marker := range []string{`"c": `, " overlaps ", "Fix one of them:"} {
			stem, _, _ = strings.Cut(stem, marker)
		}
		if !slices.ContainsFunc(applied.AsValueSlice(), func(later cty.Value) bool { return strings.HasPrefix(later.AsString(), stem) }) {
			return false
		}
	}
	return true
}

func TestWhatIsKnownAtPlanHoldsAtApply(t *testing.T) {
	t.Parallel()
	type g = valuegen.Generator
	some := func(g g, choices ...string) cty.Value {
		values := []cty.Value{cty.StringVal(valuegen.Pick(g, choices...))}
		for range g.IntN(3) {
			values = append(values, valuegen.Pick(g, cty.StringVal(valuegen.Pick(g, choices...)), cty.NullVal(cty.String)))
		}
		return cty.ListVal(values)
	}
	one := func(g g, choices ...string) cty.Value { return cty.StringVal(valuegen.Pick(g, choices...)) }
	typed := func(g g) []cty.Value {
		source := g.Type(3)
		ty, _ := safehcl.ParseType(source)
		return []cty.Value{g.Value(ty.Constraint), cty.StringVal(source)}
	}
	inputs := func(g g) []cty.Value {
		return []cty.Value{cty.ObjectVal(map[string]cty.Value{"a": g.Value(cty.DynamicPseudoType), "b": g.Value(cty.EmptyObject), "c": g.Value(cty.String)})}
	}

	for name, arguments := range map[string]func(g) []cty.Value{
		"check_exactly_one": inputs, "check_at_most_one": inputs, "check_at_least_one": inputs, "check_all_or_none": inputs,
		"check_type": typed, "conform": typed, "fill": typed, "encode_var": typed,
		"check_quoting": func(g g) []cty.Value {
			return []cty.Value{cty.TupleVal([]cty.Value{typed(g)[0], some(g, `"a"`, ` 'a'`, `['a']`, "a b c", `[1]`, "null")})}
		},
		"check_members": func(g g) []cty.Value { return []cty.Value{some(g, "dev", "prd", "prod"), some(g, "dev", "prod")} },
		"check_version": func(g g) []cty.Value { return []cty.Value{one(g, "1.0", "2.0", "x"), one(g, "~> 1.0", ">= 2")} },
		"check_cidrs": func(g g) []cty.Value {
			return []cty.Value{some(g, "10.0.0.0/24", "10.0.0.1/16", "::/0", "x"), one(g, "10.0.0.0/8", "::/0"), one(g, "10.0.0.0/24", "::/0")}
		},
		"check_schema": func(g g) []cty.Value {
			return []cty.Value{typed(g)[0], cty.StringVal(randomSchema(g, 3))}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, early := valuegen.New(2, 0.08), 0
			for range 4000 {
				final := arguments(g)
				partial := make([]cty.Value, len(final))
				for i, argument := range final {
					partial[i] = g.Obscure(argument)
					if partial[i].Type() == cty.DynamicPseudoType && (i > 0 || name == "check_version") {
						partial[i] = cty.UnknownVal(argument.Type())
					}
				}
				planned, planErr := call(name, partial...)
				applied, applyErr := call(name, final...)
				switch {
				case planErr != nil && applyErr == nil:
					t.Fatalf("%#v\nfails with %.300v, but\n%#v\ndoes not", partial, planErr, final)
				case planErr == nil && applyErr == nil && !agrees(planned, applied) && !keepsProblems(name, planned, applied):
					t.Fatalf("%#v\ngives %#v, but\n%#v\ngives %#v", partial, planned, final, applied)
				case applyErr == nil && !applied.IsWhollyKnown():
					t.Fatalf("%#v gives %#v", final, applied)
				case !cty.TupleVal(partial).IsWhollyKnown() && (planErr != nil || planned.IsKnown()):
					early++
				}
			}
			if early < 20 {
				t.Errorf("only %d results were known in spite of an unknown", early)
			}
		})
	}
}

func randomSchema(g valuegen.Generator, depth int) string {
	if depth == 0 {
		return valuegen.Pick(g, `true`, `false`, `{"type":"string"}`, `{"type":["string","null"]}`, `{"type":"integer"}`, `{"type":"number"}`, `{"type":"array"}`,
			`{"minLength":2}`, `{"minimum":1}`, `{"format":"email"}`, `{"enum":[true,""]}`, `{"required":["size"]}`, `{"maxItems":1}`, `{"uniqueItems":true}`)
	}
	a, b := randomSchema(g, g.IntN(depth)), randomSchema(g, g.IntN(depth))
	return valuegen.Pick(g,
		`{"items":`+a+`}`, `{"prefixItems":[`+a+`],"unevaluatedItems":`+b+`}`, `{"contains":`+a+`}`, `{"propertyNames":`+a+`}`,
		`{"properties":{"name":`+a+`},"additionalProperties":`+b+`}`, `{"patternProperties":{"e$":`+a+`},"unevaluatedProperties":`+b+`}`,
		`{"not":`+a+`}`, `{"anyOf":[`+a+`,`+b+`]}`, `{"oneOf":[`+a+`,`+b+`]}`, `{"if":`+a+`,"then":`+b+`}`,
		`{"if":`+a+`,"else":`+b+`}`, `{"allOf":[`+a+`,`+b+`]}`, `{"anyOf":[`+a+`,`+b+`],"unevaluatedProperties":false,"unevaluatedItems":false}`)
}

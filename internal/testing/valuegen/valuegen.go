// Package valuegen makes seeded random types and values for property tests.
package valuegen

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A Generator always makes the same sequence from one seed.
type Generator struct {
	*rand.Rand

	// Faults is the share of parts that ignore their type, and of attributes that are missing or undeclared.
	Faults float64
}

// New returns a generator for a seed.
func New(seed uint64, faults float64) Generator {
	return Generator{Rand: rand.New(rand.NewPCG(seed, seed)), Faults: faults}
}

// Pick returns one of the choices.
func Pick[T any](g Generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g Generator) fault() bool { return g.Float64() < g.Faults }

// Type returns a type in Terraform's syntax.
func (g Generator) Type(depth int) string {
	if depth == 0 {
		return Pick(g, "string", "string", "number", "bool", "any")
	}
	inner := func() string { return g.Type(g.IntN(depth)) }
	switch kind := Pick(g, "list", "set", "map", "tuple", "object", "object"); kind {
	case "tuple":
		return fmt.Sprintf("tuple([%s, %s])", inner(), inner())
	case "object":
		defaulted := Pick(g, `string, "d"`, "number, 3", "any, 1", "list(string), []", "object({ on = optional(bool, true) }), {}")
		return fmt.Sprintf("object({ name = %s, size = optional(%s), tier = optional(%s) })", inner(), inner(), defaulted)
	default:
		return fmt.Sprintf("%s(%s)", kind, inner())
	}
}

// Text returns a string of the pieces that quoting gets wrong.
func (g Generator) Text() string {
	var text strings.Builder
	for range g.IntN(6) {
		text.WriteString(Pick(g, "a", "for", "null", "1", " ", "=", ",", "#", "$", "%", "{", "}", "${", "%{", "$${", "~", `"`, "'", `\`, `\n`,
			"\n", "\r", "\t", "\x01", "\u0303", "é", "\u2028", "\ufeff", "🙂", "\U000e0001", "<<E"))
	}
	return text.String()
}

// Value returns a value that converts to a type, but for the faults, and for "any" in a collection.
func (g Generator) Value(ty cty.Type) cty.Value {
	if g.fault() || ty == cty.DynamicPseudoType {
		ty = Pick(g, cty.String, cty.String, cty.Number, cty.Bool, cty.List(cty.String), cty.Map(cty.Number))
	}
	switch {
	case g.IntN(12) == 0:
		return cty.NullVal(Pick(g, cty.DynamicPseudoType, ty.WithoutOptionalAttributesDeep()))
	case ty == cty.String:
		return cty.StringVal(g.Text())
	case ty == cty.Bool:
		return Pick(g, cty.True, cty.False, cty.StringVal("true"))
	case ty == cty.Number:
		return Pick(g, cty.StringVal("7"), cty.MustParseNumberVal(Pick(g, "0", "1", "-12", "0.1", "-2.5e-9", "1e40", "9007199254740993")), cty.NumberIntVal(g.Int64()))
	case ty.IsObjectType() || ty.IsMapType():
		return g.keyed(ty)
	default:
		return g.sequence(ty)
	}
}

func (g Generator) keyed(ty cty.Type) cty.Value {
	parts := map[string]cty.Value{}
	if ty.IsMapType() {
		for range g.IntN(4) {
			parts[cty.NormalizeString(g.Text())] = g.Value(ty.ElementType())
		}
	} else {
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			if !g.fault() && (!ty.AttributeOptional(name) || g.IntN(2) == 0) {
				parts[name] = g.Value(ty.AttributeType(name))
			}
		}
		if g.fault() {
			parts["szie"] = g.Value(cty.Number)
		}
	}
	if object := cty.ObjectVal(parts); !alike(object.AsValueSlice()) || g.IntN(2) == 0 {
		return object
	}
	return cty.MapVal(parts)
}

func (g Generator) sequence(ty cty.Type) cty.Value {
	var parts []cty.Value
	if ty.IsTupleType() {
		for _, element := range ty.TupleElementTypes() {
			parts = append(parts, g.Value(element))
		}
	} else {
		for range g.IntN(4) {
			parts = append(parts, g.Value(ty.ElementType()))
		}
	}
	if !alike(parts) || ty.IsTupleType() && !g.fault() {
		return cty.TupleVal(parts)
	}
	return Pick(g, cty.TupleVal, cty.ListVal, cty.SetVal)(parts)
}

func alike(parts []cty.Value) bool {
	return len(parts) > 0 && !parts[0].Type().HasDynamicTypes() &&
		!slices.ContainsFunc(parts, func(part cty.Value) bool { return !part.Type().Equals(parts[0].Type()) })
}

// Obscure returns a value as a plan might see it: with some parts unknown, and at times a hint of what they will be.
func (g Generator) Obscure(value cty.Value) cty.Value { return g.obscure(value, true) }

func (g Generator) obscure(value cty.Value, mayLoseType bool) cty.Value {
	ty := value.Type()
	switch {
	case g.IntN(5) == 0:
		return g.unknown(value, mayLoseType)
	case value.IsNull() || ty.IsPrimitiveType() || value.LengthInt() == 0:
		return value
	}
	keyed, parts := map[string]cty.Value{}, []cty.Value{}
	for key, part := range value.Elements() {
		part = g.obscure(part, mayLoseType && !ty.IsCollectionType())
		if parts = append(parts, part); ty.IsMapType() || ty.IsObjectType() {
			keyed[key.AsString()] = part
		}
	}
	switch {
	case ty.IsObjectType():
		return cty.ObjectVal(keyed)
	case ty.IsMapType():
		return cty.MapVal(keyed)
	case ty.IsListType():
		return cty.ListVal(parts)
	case ty.IsSetType():
		return cty.SetVal(parts)
	default:
		return cty.TupleVal(parts)
	}
}

func (g Generator) unknown(value cty.Value, mayLoseType bool) cty.Value {
	unknown := cty.UnknownVal(value.Type())
	switch {
	case mayLoseType && g.IntN(5) == 0:
		return cty.DynamicVal
	case value.IsNull() || g.IntN(2) == 0:
		return unknown
	case value.Type() == cty.String:
		letters := []rune(value.AsString())
		return unknown.Refine().NotNull().StringPrefix(string(letters[:g.IntN(len(letters)+1)])).NewValue()
	case value.Type().IsCollectionType():
		return unknown.Refine().NotNull().CollectionLengthLowerBound(min(value.LengthInt(), 1)).NewValue()
	default:
		return unknown.RefineNotNull()
	}
}

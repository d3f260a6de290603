package zones

import (
	"math"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// A Value may be null, or unknown until apply. The zero Value is null.
type Value[T any] struct {
	// V is zero unless Set.
	V T
	// Set is whether the value is known and not null.
	Set     bool
	Unknown bool
}

// Known returns a value that is set.
func Known[T any](v T) Value[T] { return Value[T]{V: v, Set: true} }

// Unknown returns a value that is not known until apply.
func Unknown[T any]() Value[T] { return Value[T]{Unknown: true} }

// A List of strings may be null or unknown as a whole, and so may each element.
type List = Value[[]Value[string]]

func isEmpty(list List) bool { return list.Set && len(list.V) == 0 }

func whollyKnown(list List) bool { return !list.Unknown && !slices.Contains(list.V, Unknown[string]()) }

// textsOf returns the elements that are set.
func textsOf(list List) []string {
	var texts []string
	for _, element := range list.V {
		if element.Set {
			texts = append(texts, element.V)
		}
	}
	return texts
}

// ValueOf converts a cty value without marks. read gets it only if it is known and not null.
func ValueOf[T any](value cty.Value, read func(cty.Value) T) Value[T] {
	if !value.IsKnown() || value.IsNull() {
		return Value[T]{Unknown: !value.IsKnown()}
	}
	return Known(read(value))
}

// StringOf is ValueOf for a string.
func StringOf[T ~string](value cty.Value) Value[T] {
	return ValueOf(value, func(text cty.Value) T { return T(text.AsString()) })
}

// ListOf is ValueOf for a list of strings.
func ListOf(value cty.Value) List {
	return ValueOf(value, func(list cty.Value) (elements []Value[string]) {
		for _, element := range list.Elements() {
			elements = append(elements, StringOf[string](element))
		}
		return elements
	})
}

// PositiveOf is ValueOf for a number. It is 0 for any but a positive whole one.
func PositiveOf(value cty.Value) Value[int] {
	return ValueOf(value, func(number cty.Value) int {
		if !number.AsBigFloat().IsInt() {
			return 0
		}
		whole, _ := number.AsBigFloat().Int64()
		return int(min(max(whole, 0), math.MaxInt32))
	})
}

// CloudOf reads the argument cloud, whose default is AWS.
func CloudOf(value cty.Value) Value[Cloud] {
	if value.IsNull() {
		return Known(AWS)
	}
	return StringOf[Cloud](value)
}

// ToString is the reverse of StringOf.
func ToString[T ~string](value Value[T]) cty.Value {
	switch {
	case value.Unknown:
		return cty.UnknownVal(cty.String)
	case value.Set:
		return cty.StringVal(string(value.V))
	}
	return cty.NullVal(cty.String)
}

// ToList is the reverse of ListOf.
func ToList(list List) cty.Value {
	switch {
	case list.Unknown:
		return cty.UnknownVal(cty.List(cty.String))
	case !list.Set:
		return cty.NullVal(cty.List(cty.String))
	case len(list.V) == 0:
		return cty.ListValEmpty(cty.String)
	}
	return cty.ListVal(lists.Map(list.V, ToString[string]))
}

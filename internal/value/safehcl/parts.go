package safehcl

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

func isKeyed(ty cty.Type) bool { return ty.IsMapType() || ty.IsObjectType() }

// PartsOf takes a known collection or structure apart. Only a map and an object have names.
func PartsOf(value cty.Value) (names []string, parts []cty.Value) {
	for key, part := range value.Elements() {
		if isKeyed(value.Type()) {
			names = append(names, key.AsString())
		}
		parts = append(parts, part)
	}
	return names, parts
}

func byName(names []string, parts []cty.Value) map[string]cty.Value {
	named := make(map[string]cty.Value, len(names))
	for i, name := range names {
		named[name] = parts[i]
	}
	return named
}

// Structure puts parts of any types together again, as an object or a tuple.
func Structure(like cty.Type, names []string, parts []cty.Value) cty.Value {
	if isKeyed(like) {
		return cty.ObjectVal(byName(names, parts))
	}
	return cty.TupleVal(parts)
}

// collect makes a map, a list or a set of one or more parts of the same type.
func collect(budget *limits.Budget, like cty.Type, names []string, parts []cty.Value) (cty.Value, error) {
	switch {
	case like.IsMapType():
		return cty.MapVal(byName(names, parts)), nil
	case like.IsListType():
		return cty.ListVal(parts), nil
	}
	distinct, err := Distinct(budget, parts)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.SetVal(distinct), nil
}

// Distinct drops each value that is known to equal an earlier one. It does the work of making a set, and pays for
// each comparison: cty hashes only ten digits of a number, and all unknown values alike, so there can be very many.
func Distinct(budget *limits.Budget, values []cty.Value) ([]cty.Value, error) {
	var distinct []cty.Value
	buckets := map[int][]cty.Value{}
	for _, value := range values {
		size, err := budget.Weigh(value)
		if err != nil {
			return nil, err
		}
		hash := value.Hash()
		if err := budget.Spend(size.Printing/8 + 4*size.Steps*float64(2+len(buckets[hash]))); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(buckets[hash], func(earlier cty.Value) bool { return earlier.Equals(value).RawEquals(cty.True) }) {
			distinct, buckets[hash] = append(distinct, value), append(buckets[hash], value)
		}
	}
	return distinct, nil
}

func sameTypes(values []cty.Value) bool {
	return !slices.ContainsFunc(values, func(value cty.Value) bool { return !value.Type().Equals(values[0].Type()) })
}

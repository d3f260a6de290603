package safehcl

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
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
func collect(like cty.Type, names []string, parts []cty.Value) cty.Value {
	switch {
	case like.IsMapType():
		return cty.MapVal(byName(names, parts))
	case like.IsListType():
		return cty.ListVal(parts)
	}
	return cty.SetVal(parts)
}

func sameTypes(values []cty.Value) bool {
	return !slices.ContainsFunc(values, func(value cty.Value) bool { return !value.Type().Equals(values[0].Type()) })
}

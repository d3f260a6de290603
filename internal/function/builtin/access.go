package builtin

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// Loops call length, lookup and contains on the same large value again and again, so these skip cty's walks over it.

func length(args []cty.Value) (cty.Value, error) {
	value := args[0]
	switch ty := value.Type(); {
	case ty == cty.DynamicPseudoType:
		return cty.UnknownVal(cty.Number).RefineNotNull(), nil
	case ty == cty.String:
		return stdlib.Strlen(value)
	case ty.IsPrimitiveType():
		return cty.NilVal, function.NewArgErrorf(0, "it must be a string, a collection, an object or a tuple")
	case ty.IsObjectType():
		return cty.NumberIntVal(int64(len(ty.AttributeTypes()))), nil
	}
	return value.Length(), nil
}

func lookup(args []cty.Value) (cty.Value, error) {
	collection, key, fallback := args[0], args[1], args[2:]
	switch ty := collection.Type(); {
	case len(fallback) > 1:
		return cty.NilVal, errors.New("it takes two or three arguments")
	case ty.IsObjectType():
		if ty.HasAttribute(key.AsString()) {
			return collection.GetAttr(key.AsString()), nil
		}
	case ty.IsMapType():
		if len(fallback) == 1 {
			var err error
			if fallback[0], err = safehcl.Convert(fallback[0], ty.ElementType()); err != nil {
				return cty.NilVal, blame(2, err)
			}
		}
		if collection.HasIndex(key).True() {
			return collection.Index(key), nil
		}
	default:
		return cty.NilVal, function.NewArgErrorf(0, "it must be a map or an object")
	}
	if len(fallback) == 0 {
		return cty.NilVal, errors.New("the key is not in the map, and there is no default")
	}
	return fallback[0], nil
}

// contains answers for a string in a sequence of known strings, and leaves the rest to the library.
func contains(args []cty.Value) (cty.Value, bool, error) {
	if !isSequence(args[0].Type()) || args[1].Type() != cty.String {
		return cty.NilVal, false, nil
	}
	wanted := args[1].AsString()
	for _, element := range args[0].Elements() {
		if element.Type() != cty.String || !element.IsKnown() || element.IsNull() {
			return cty.NilVal, false, nil
		}
		if element.AsString() == wanted {
			return cty.True, true, nil
		}
	}
	return cty.False, true, nil
}

// distinct answers for a list of known strings, where the library compares each element with every earlier one.
func distinct(args []cty.Value) (cty.Value, bool, error) {
	if !args[0].Type().Equals(cty.List(cty.String)) || args[0].LengthInt() == 0 {
		return cty.NilVal, false, nil
	}
	var kept []cty.Value
	seen := map[string]bool{}
	for _, element := range args[0].Elements() {
		if !element.IsKnown() || element.IsNull() {
			return cty.NilVal, false, nil
		}
		if text := element.AsString(); !seen[text] {
			seen[text], kept = true, append(kept, element)
		}
	}
	return cty.ListVal(kept), true, nil
}

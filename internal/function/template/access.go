package template

import (
	"errors"
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// Loops call length, lookup and element on the same large value again and again, so these take constant time.

func length(budget *limits.Budget, args []cty.Value) (cty.Value, error) {
	value := args[0]
	switch ty := value.Type(); {
	case ty == cty.DynamicPseudoType:
		return cty.UnknownVal(cty.Number).RefineNotNull(), nil
	case ty == cty.String:
		if value.IsKnown() && budget.Spend(byteLength(value)/4) != nil {
			return cty.NilVal, budget.Err()
		}
		return stdlib.Strlen(value)
	case ty.IsPrimitiveType():
		return cty.NilVal, function.NewArgErrorf(0, "it must be a string, a collection, an object or a tuple")
	case ty.IsObjectType():
		return cty.NumberIntVal(int64(len(ty.AttributeTypes()))), nil
	case ty.IsSetType():
		// Its length depends on whether its elements are known.
		if _, err := budget.Weigh(value); err != nil {
			return cty.NilVal, err
		}
	}
	return value.Length(), nil
}

func lookup(budget *limits.Budget, args []cty.Value) (cty.Value, error) {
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
			if fallback[0], err = safehcl.Convert(budget, fallback[0], ty.ElementType()); err != nil {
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

// element answers the ordinary case, and leaves the rest to the library.
func element(_ *limits.Budget, args []cty.Value) (cty.Value, bool, error) {
	list, ty := args[0], args[0].Type()
	position, accuracy := args[1].AsBigFloat().Int64()
	if !ty.IsListType() && !ty.IsTupleType() || list.LengthInt() == 0 || position < 0 || accuracy != big.Exact || !args[1].AsBigFloat().IsInt() {
		return cty.NilVal, false, nil
	}
	return list.Index(cty.NumberIntVal(position % int64(list.LengthInt()))), true, nil
}

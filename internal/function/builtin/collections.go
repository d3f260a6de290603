package builtin

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

var (
	anyList     = cty.List(cty.DynamicPseudoType)
	listsByName = cty.Map(cty.List(cty.String))
)

func isSequence(ty cty.Type) bool { return ty.IsListType() || ty.IsSetType() || ty.IsTupleType() }

func allTrue(args []cty.Value) (cty.Value, error) {
	for _, element := range args[0].Elements() {
		if !element.IsKnown() {
			return cty.UnknownVal(cty.Bool), nil
		}
		if !element.RawEquals(cty.True) {
			return cty.False, nil
		}
	}
	return cty.True, nil
}

func anyTrue(args []cty.Value) (cty.Value, error) {
	if slices.ContainsFunc(args[0].AsValueSlice(), cty.True.RawEquals) {
		return cty.True, nil
	}
	if !allKnown(args) {
		return cty.UnknownVal(cty.Bool), nil
	}
	return cty.False, nil
}

func index(args []cty.Value) (cty.Value, error) {
	if ty := args[0].Type(); !ty.IsListType() && !ty.IsTupleType() {
		return cty.NilVal, function.NewArgErrorf(0, "it must be a list or a tuple")
	}
	for position, element := range args[0].Elements() {
		switch equal := element.Equals(args[1]); {
		case !equal.IsKnown():
			return cty.UnknownVal(cty.Number), nil
		case equal.True():
			return position, nil
		}
	}
	return cty.NilVal, errors.New("the value is not in the list")
}

func one(args []cty.Value) (cty.Value, error) {
	switch ty := args[0].Type(); {
	case !isSequence(ty):
	case !args[0].Length().IsKnown():
		return cty.UnknownVal(ty.ElementType()), nil
	case args[0].LengthInt() == 1:
		return args[0].AsValueSlice()[0], nil
	case args[0].LengthInt() > 1:
	case ty.IsTupleType():
		return cty.NullVal(cty.DynamicPseudoType), nil
	default:
		return cty.NullVal(ty.ElementType()), nil
	}
	return cty.NilVal, function.NewArgErrorf(0, "it must be a list, a set or a tuple of at most one element")
}

func transpose(args []cty.Value) (cty.Value, error) {
	if !allKnown(args) {
		return cty.UnknownVal(listsByName), nil
	}
	keysOf := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		if list.IsNull() || slices.ContainsFunc(list.AsValueSlice(), cty.Value.IsNull) {
			return cty.NilVal, function.NewArgErrorf(0, "neither its lists nor their strings may be null")
		}
		for _, element := range list.Elements() {
			keysOf[element.AsString()] = append(keysOf[element.AsString()], key)
		}
	}
	if len(keysOf) == 0 {
		return cty.MapValEmpty(listsByName.ElementType()), nil
	}
	lists := make(map[string]cty.Value, len(keysOf))
	for name, keys := range keysOf {
		lists[name] = cty.ListVal(keys)
	}
	return cty.MapVal(lists), nil
}

// conversion is one of the to... functions. The library's would quote a string, and keep no limits.
func conversion(want cty.Type) entry {
	return entry{
		Function: stdlib.MakeToFunc(want),
		direct: func(args []cty.Value) (cty.Value, bool, error) {
			converted, err := safehcl.Convert(args[0], want)
			if err != nil {
				return cty.NilVal, false, blame(0, err)
			}
			return converted, true, nil
		},
	}
}

func matchKeys(args []cty.Value) (cty.Value, error) {
	values := args[0]
	common, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
	if common == cty.NilType {
		return cty.NilVal, errors.New("the keys and the search set must have the same type")
	}
	if values.LengthInt() != args[1].LengthInt() {
		return cty.NilVal, errors.New("there must be as many keys as values")
	}
	var lists [2][]cty.Value
	for i, arg := range args[1:] {
		list, err := safehcl.Convert(arg, common)
		if err != nil {
			return cty.NilVal, blame(i+1, err)
		}
		lists[i] = list.AsValueSlice()
	}
	keys, wanted := lists[0], lists[1]
	if len(wanted) > 0 && !allKnown(args) {
		return cty.UnknownVal(values.Type()), nil
	}

	var matched []cty.Value
	for i, value := range values.AsValueSlice() {
		if slices.ContainsFunc(wanted, func(key cty.Value) bool { return key.Equals(keys[i]).True() }) {
			matched = append(matched, value)
		}
	}
	if len(matched) == 0 {
		return cty.ListValEmpty(values.Type().ElementType()), nil
	}
	return cty.ListVal(matched), nil
}

func checkProductSize(args []cty.Value) error {
	rows, rowBytes := 1.0, 1.0
	for _, arg := range args {
		if !arg.IsKnown() || !isSequence(arg.Type()) || arg.LengthInt() == 0 {
			return nil
		}
		var size limits.Total
		if err := size.Add(arg); err != nil {
			return err
		}
		rows *= float64(arg.LengthInt())
		rowBytes += float64(size.Bytes()) / float64(arg.LengthInt())
	}
	return limits.CheckBytes(rows * rowBytes)
}

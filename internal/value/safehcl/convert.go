package safehcl

import (
	"errors"
	"math"
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Convert has the result of cty's convert.Convert, within the limit for numbers, and in linear time where the type has no "any".
// An error quotes no value. It is a cty.PathError where it concerns a part of the value.
func Convert(value cty.Value, want cty.Type) (cty.Value, error) {
	ty := value.Type()
	switch {
	case want == cty.DynamicPseudoType, ty.IsPrimitiveType() && ty == want:
		return value, nil
	case !value.IsKnown() || value.IsNull():
	case ty.IsPrimitiveType() && want.IsPrimitiveType():
		return convertPrimitive(value, want)
	case fitsByParts(value, want):
		return convertParts(value, want)
	}
	return convertWhole(value, want)
}

func convertPrimitive(value cty.Value, want cty.Type) (cty.Value, error) {
	if value.Type() == cty.Number && want == cty.String {
		// cty takes a hundred times as long for these.
		whole, accuracy := value.AsBigFloat().Int64()
		if accuracy == big.Exact && whole != 0 && max(whole, -whole) < 1<<53 && whole != math.MinInt64 {
			return cty.StringVal(strconv.FormatInt(whole, 10)), nil
		}
	}
	if value.Type() == cty.Number || want == cty.Number {
		if err := checkExponent(value); err != nil {
			return cty.NilVal, err
		}
	}
	converted, err := convert.Convert(value, want)
	if err != nil && value.Type() == cty.String && want == cty.Bool {
		// cty's advice would tell what the string is.
		return cty.NilVal, errors.New(`a bool is required, or a string that spells one in lower case`)
	}
	return converted, err
}

// fitsByParts reports whether a value has parts, each of which has a type of its own to take.
func fitsByParts(value cty.Value, want cty.Type) bool {
	switch ty := value.Type(); {
	case !value.CanIterateElements() || value.LengthInt() == 0:
		return false
	case isKeyed(want):
		return isKeyed(ty)
	case want.IsTupleType():
		return ty.IsTupleType() && ty.Length() == want.Length()
	default:
		return want.IsCollectionType() && !isKeyed(ty)
	}
}

func convertParts(value cty.Value, want cty.Type) (cty.Value, error) {
	names, parts := PartsOf(value)
	for i, part := range parts {
		partType := cty.DynamicPseudoType
		switch {
		case want.IsCollectionType():
			partType = want.ElementType()
		case want.IsTupleType():
			partType = want.TupleElementType(i)
		case want.HasAttribute(names[i]):
			partType = want.AttributeType(names[i])
		}
		var err error
		if parts[i], err = Convert(part, partType); err != nil {
			return cty.NilVal, inPart(err, want, names, i)
		}
	}

	switch {
	case want.IsTupleType():
		return cty.TupleVal(parts), nil
	case want.IsObjectType():
		return completeObject(byName(names, parts), want)
	case sameTypes(parts) && want.IsListType() && value.Type().IsSetType() && !value.Length().IsKnown():
		// Neither the length nor the order is known yet.
		return cty.UnknownVal(cty.List(parts[0].Type())), nil
	case sameTypes(parts):
		return collect(want, names, parts), nil
	}
	// The parts differ where the type has "any", and cty must find what they have in common.
	return convertWhole(Structure(want, names, parts), want)
}

func completeObject(given map[string]cty.Value, want cty.Type) (cty.Value, error) {
	attributes := make(map[string]cty.Value, len(want.AttributeTypes()))
	for name, ty := range want.AttributeTypes() {
		attribute, present := given[name]
		if !present {
			if !want.AttributeOptional(name) {
				return cty.NilVal, errors.New(convert.MismatchMessage(cty.ObjectVal(given).Type(), want))
			}
			attribute = cty.NullVal(ty.WithoutOptionalAttributesDeep())
		}
		attributes[name] = attribute
	}
	return cty.ObjectVal(attributes), nil
}

// convertWhole leaves it to cty, which then has only types to work on, or parts that are converted already.
func convertWhole(value cty.Value, want cty.Type) (cty.Value, error) {
	if (!value.IsKnown() || value.IsNull()) && MapMeetsObject(value.Type(), want) && convert.GetConversionUnsafe(value.Type(), want) != nil {
		return Retype(value, want), nil
	}
	return convert.Convert(value, want)
}

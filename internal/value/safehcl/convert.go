package safehcl

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// Convert has the result of cty's convert.Convert, within a budget, and in linear time where the type has no "any".
// An error quotes no value. It is a cty.PathError where it concerns a part of the value.
func Convert(budget *limits.Budget, value cty.Value, want cty.Type) (cty.Value, error) {
	ty := value.Type()
	switch {
	case want == cty.DynamicPseudoType, ty.IsPrimitiveType() && ty == want:
		return value, nil
	case !value.IsKnown() || value.IsNull():
	case ty.IsPrimitiveType() && want.IsPrimitiveType():
		return convertPrimitive(budget, value, want)
	case fitsByParts(value, want):
		return convertParts(budget, value, want)
	}
	return convertWhole(budget, value, want)
}

func convertPrimitive(budget *limits.Budget, value cty.Value, want cty.Type) (cty.Value, error) {
	if value.Type() == cty.Number && want == cty.String {
		// cty takes a hundred times as long for these.
		if whole, accuracy := value.AsBigFloat().Int64(); accuracy == big.Exact && whole > 0 && whole < 1<<53 {
			return cty.StringVal(strconv.FormatInt(whole, 10)), nil
		}
	}
	size, err := budget.Weigh(value)
	if err != nil {
		return cty.NilVal, err
	}
	if err := budget.Spend(8 + size.Printing); err != nil {
		return cty.NilVal, err
	}
	if value.Type() == cty.String && want == cty.Number {
		if err := limits.CheckNumberText(value.AsString()); err != nil {
			return cty.NilVal, fmt.Errorf("the number is %w", err)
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

func convertParts(budget *limits.Budget, value cty.Value, want cty.Type) (cty.Value, error) {
	if err := budget.Spend(4 * float64(value.LengthInt())); err != nil {
		return cty.NilVal, err
	}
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
		if parts[i], err = Convert(budget, part, partType); err != nil {
			return cty.NilVal, inPart(err, want, names, i)
		}
	}

	switch {
	case want.IsTupleType():
		return cty.TupleVal(parts), nil
	case want.IsObjectType():
		return completeObject(budget, byName(names, parts), want)
	case sameTypes(parts) && want.IsListType() && value.Type().IsSetType() && !value.Length().IsKnown():
		// Neither the length nor the order is known yet.
		return cty.UnknownVal(cty.List(parts[0].Type())), nil
	case sameTypes(parts):
		return collect(budget, want, names, parts)
	}
	// The parts differ where the type has "any", and cty must find what they have in common.
	if err := SpendOnUnifying(budget, parts...); err != nil {
		return cty.NilVal, err
	}
	if want.IsSetType() {
		if _, err := Distinct(budget, parts); err != nil {
			return cty.NilVal, err
		}
	}
	return convertWhole(budget, Structure(want, names, parts), want)
}

func completeObject(budget *limits.Budget, given map[string]cty.Value, want cty.Type) (cty.Value, error) {
	attributes := make(map[string]cty.Value, len(want.AttributeTypes()))
	for name, ty := range want.AttributeTypes() {
		attribute, present := given[name]
		if !present {
			if !want.AttributeOptional(name) {
				return cty.NilVal, errors.New(convert.MismatchMessage(cty.ObjectVal(given).Type(), want))
			}
			attribute = cty.NullVal(ty.WithoutOptionalAttributesDeep())
			if _, err := budget.Weigh(attribute); err != nil {
				return cty.NilVal, err
			}
		}
		attributes[name] = attribute
	}
	return cty.ObjectVal(attributes), budget.Spend(2 * float64(len(attributes)))
}

// convertWhole leaves it to cty, which then has only types to work on, or parts that are converted already.
func convertWhole(budget *limits.Budget, value cty.Value, want cty.Type) (cty.Value, error) {
	for _, weighed := range []cty.Value{value, cty.NullVal(want)} {
		if _, err := budget.Weigh(weighed); err != nil {
			return cty.NilVal, err
		}
	}
	if want.IsCollectionType() && want.HasDynamicTypes() && (!value.IsKnown() || value.IsNull()) {
		if err := budget.Spend(unifyingSteps(partTypes(value.Type()))); err != nil {
			return cty.NilVal, err
		}
	}
	if (!value.IsKnown() || value.IsNull()) && MapMeetsObject(value.Type(), want) && convert.GetConversionUnsafe(value.Type(), want) != nil {
		return Retype(value, want), nil
	}
	return convert.Convert(value, want)
}

package safehcl

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

const comparisonsPerStep = 16

// SpendOnUnifying pays for finding the common type of some values, and for converting them to it.
func SpendOnUnifying(budget *limits.Budget, values ...cty.Value) error {
	for _, value := range values {
		size, err := budget.Weigh(value)
		if err != nil {
			return err
		}
		if !value.Type().Equals(values[0].Type()) || !value.Type().Equals(values[len(values)-1].Type()) {
			_ = budget.Spend(size.Printing + size.Steps*float64(size.Depth))
		}
	}
	return budget.Spend(unifyingSteps(typesOf(values)))
}

func typesOf(values []cty.Value) []cty.Type {
	types := make([]cty.Type, len(values))
	for i, value := range values {
		types[i] = value.Type()
	}
	return types
}

// unifyingSteps follows cty, which compares every pair of the types that meet at one place. Structures of one shape meet
// position by position, and all parts of any others meet in one place.
func unifyingSteps(types []cty.Type) float64 {
	if len(types) < 2 {
		return 0
	}
	var simple, steps float64
	places := map[int][]cty.Type{}
	aligned := !slices.ContainsFunc(types, func(ty cty.Type) bool { return !sameShape(ty, types[0]) })
	for _, ty := range types {
		parts := partTypes(ty)
		if len(parts) == 0 {
			simple++
		}
		for place, part := range parts {
			if !aligned {
				place = 0
			}
			places[place] = append(places[place], part)
		}
	}
	for _, met := range places {
		steps += unifyingSteps(met)
	}
	if !aligned && simple > 0 {
		simple = float64(len(types))
	}
	return steps + simple*simple/2/comparisonsPerStep
}

func sameShape(a, b cty.Type) bool {
	switch {
	case a.IsTupleType() && b.IsTupleType():
		return a.Length() == b.Length()
	case a.IsObjectType() && b.IsObjectType():
		return maps.EqualFunc(a.AttributeTypes(), b.AttributeTypes(), func(_, _ cty.Type) bool { return true })
	}
	return false
}

func partTypes(ty cty.Type) []cty.Type {
	switch {
	case ty.IsCollectionType():
		return []cty.Type{ty.ElementType()}
	case ty.IsTupleType():
		return ty.TupleElementTypes()
	case ty.IsObjectType():
		var parts []cty.Type
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			parts = append(parts, ty.AttributeType(name))
		}
		return parts
	}
	return nil
}

// unifyValues converts values to their common type, if they have one and the budget allows.
func unifyValues(budget *limits.Budget, values []cty.Value) ([]cty.Value, bool) {
	if sameTypes(values) {
		return values, true
	}
	if SpendOnUnifying(budget, values...) != nil {
		return nil, false
	}
	common, conversions := convert.UnifyUnsafe(typesOf(values))
	if common == cty.NilType {
		return nil, false
	}
	unified := slices.Clone(values)
	for i, conversion := range conversions {
		if conversion == nil {
			continue
		}
		var err error
		if unified[i], err = conversion(values[i]); err != nil {
			return nil, false
		}
	}
	return unified, cty.CanListVal(unified)
}

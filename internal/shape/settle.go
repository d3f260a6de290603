package shape

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// settle gives the declared type to each null or unknown whose type cty would work out wrongly,
// and their common type to the elements of a collection of "any".
func settle(value cty.Value, want *node) (settled cty.Value, changed bool) {
	switch ty := value.Type(); {
	case value.IsNull():
		if mapMeetsObject(ty, want) {
			return cty.NullVal(want.Constraint.WithoutOptionalAttributesDeep()), true
		}
		return value, false
	case !value.IsKnown():
		if mapMeetsObject(ty, want) || want.openDefault || want.open && !alwaysFits(ty, want, true) {
			return unknownFor(value, want), true
		}
		return value, false
	case ty.IsPrimitiveType() || !want.takes(ty) || want.Constraint == cty.DynamicPseudoType:
		return value, false
	}

	names, parts := []string(nil), value.AsValueSlice()
	keyed := value.Type().IsMapType() || value.Type().IsObjectType()
	if keyed {
		names = keysOf(value)
	}
	for i, part := range parts {
		name := ""
		if keyed {
			name = names[i]
		}
		if declared := want.part(i, name); declared != nil {
			var partChanged bool
			parts[i], partChanged = settle(part, declared)
			changed = changed || partChanged
		}
	}

	if want.element != nil && want.open {
		if slices.ContainsFunc(parts, lacksType) {
			// The common type of the elements depends on a type that is not known yet.
			return unknownFor(value, want), true
		}
		if want.unifiesLikeList() {
			if common, ok := toCommonType(parts, want.element.Constraint); ok {
				parts, changed = common, true
			}
		}
	}

	switch {
	case !changed:
		return value, false
	case value.Type().IsSetType() && !value.IsWhollyKnown():
		return unknownFor(value, want), true
	case !keyed:
		return cty.TupleVal(parts), true
	}
	attributes := make(map[string]cty.Value, len(parts))
	for i, name := range names {
		attributes[name] = parts[i]
	}
	return cty.ObjectVal(attributes), true
}

// keysOf returns the keys of a map or an object, in the order of its elements.
func keysOf(value cty.Value) []string {
	if value.Type().IsObjectType() {
		return slices.Sorted(maps.Keys(value.Type().AttributeTypes()))
	}
	return slices.Sorted(maps.Keys(value.AsValueMap()))
}

func lacksType(value cty.Value) bool {
	if !value.Type().HasDynamicTypes() {
		return false
	}
	for _, part := range cty.DeepValues(value) {
		if !part.IsKnown() && part.Type().HasDynamicTypes() {
			return true
		}
	}
	return false
}

func unknownFor(value cty.Value, want *node) cty.Value {
	unknown := cty.UnknownVal(want.Constraint.WithoutOptionalAttributesDeep())
	if unknown.Type() != cty.DynamicPseudoType && value.Range().DefinitelyNotNull() {
		return unknown.RefineNotNull()
	}
	return unknown
}

// mapMeetsObject reports whether a map is to become an object at some depth.
// Without elements to go by, cty takes every optional attribute to be present, and may panic on one of another type.
func mapMeetsObject(given cty.Type, want *node) bool {
	switch {
	case given.IsPrimitiveType() || want == nil || want.Constraint == cty.DynamicPseudoType || !want.takes(given):
		return false
	case given.IsCollectionType():
		return want.element == nil || mapMeetsObject(given.ElementType(), want.element)
	case given.IsTupleType():
		for i, element := range given.TupleElementTypes() {
			if mapMeetsObject(element, want.part(i, "")) {
				return true
			}
		}
	default:
		for name, attribute := range given.AttributeTypes() {
			if mapMeetsObject(attribute, want.part(0, name)) {
				return true
			}
		}
	}
	return false
}

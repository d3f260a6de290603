package shape

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/safehcl"
)

// settle gives the declared type to each null or unknown whose type cty would work out wrongly,
// and their common type to the elements of a collection of "any".
func settle(value cty.Value, want *node) (settled cty.Value, changed bool) {
	switch ty := value.Type(); {
	case value.IsNull():
		if safehcl.MapMeetsObject(ty, want.Constraint) {
			return safehcl.Retype(value, want.Constraint), true
		}
		return value, false
	case !value.IsKnown():
		if safehcl.MapMeetsObject(ty, want.Constraint) || want.openDefault || want.open && !alwaysFits(ty, want, true) {
			return safehcl.Retype(value, want.Constraint), true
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
			return safehcl.Retype(value, want.Constraint), true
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
		return safehcl.Retype(value, want.Constraint), true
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

package shape

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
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

	names, parts := safehcl.PartsOf(value)
	for i, part := range parts {
		name := ""
		if names != nil {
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
	default:
		return safehcl.Structure(value.Type(), names, parts), true
	}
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

package shape

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
)

// checkUnknown reports only what would read the same for every value that the unknown can take, null included.
func (c checker) checkUnknown(at finding.Path, value cty.Value, want *node) {
	given := value.Type()
	switch {
	case alwaysFits(given, want, true):
	case given == cty.DynamicPseudoType || want.defaulted && value.Range().CouldBeNull():
		c.found.Undecided()
	case !want.takes(given):
		c.wrongKind(at, given, want)
	case given.IsObjectType() && value.Range().DefinitelyNotNull():
		attributes := map[string]cty.Value{}
		for name, ty := range given.AttributeTypes() {
			attributes[name] = cty.UnknownVal(ty)
		}
		c.check(at, cty.ObjectVal(attributes), want)
	default:
		c.found.Undecided()
	}
}

// alwaysFits reports whether no value of a type has a problem. If strict, it trusts no common type to be found for "any".
func alwaysFits(given cty.Type, want *node, strict bool) bool {
	switch {
	case want.Constraint == cty.DynamicPseudoType:
		return true
	case !want.takes(given):
		return false
	case given.IsPrimitiveType():
		return given == want.Constraint || want.Constraint == cty.String
	case strict && want.element != nil && want.open && (!given.IsCollectionType() || given.HasDynamicTypes()):
		return false
	case given.IsCollectionType():
		return want.element != nil && alwaysFits(given.ElementType(), want.element, strict)
	case given.IsTupleType():
		for i, element := range given.TupleElementTypes() {
			if !alwaysFits(element, want.part(i, ""), strict) {
				return false
			}
		}
		return true
	}
	for name, attribute := range given.AttributeTypes() {
		if part := want.part(0, name); part == nil || !alwaysFits(attribute, part, strict) {
			return false
		}
	}
	for _, name := range want.required {
		if !given.HasAttribute(name) {
			return false
		}
	}
	return true
}

package shape

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

func (c checker) checkObject(at finding.Path, value cty.Value, want *node) {
	attributes := c.asConverted(value, want).AsValueMap()
	for _, name := range want.required {
		if _, present := attributes[name]; !present {
			at := at.Attribute(name)
			c.found.Addf(CodeMissingAttribute, at, "%s is required, but missing. Set it to %s.", at, anyOf(want.attributes[name].Constraint))
		}
	}
	for name, attribute := range attributes {
		switch declared := want.attributes[name]; {
		case declared != nil:
			c.check(at.Attribute(name), attribute, declared)
		case c.dropsNulls && attribute.IsNull():
		case c.dropsNulls && !attribute.IsKnown() && attribute.Range().CouldBeNull():
			c.found.Undecided()
		default:
			hint := finding.Hint{Name: name, Candidates: want.names, Otherwise: want.remedy}
			at := at.Attribute(name)
			c.found.AddHinted(CodeUndeclaredAttribute, at, hint, "%s is not in the type, so Terraform would drop it.", at)
		}
	}
}

// asConverted returns an object or a map as the conversion meets it. Terraform adds the defaults
// to a map first, and converts its elements to the type that they have in common with those.
func (c checker) asConverted(value cty.Value, want *node) cty.Value {
	if !want.unifiesMap(value.Type()) {
		return value
	}
	if !value.IsWhollyKnown() {
		c.found.Undecided()
		if elements := value.AsValueMap(); lacksType(value) || want.mayTakeDefault(elements) {
			// The common type is not known yet, so only the names can be checked.
			for name := range elements {
				elements[name] = cty.DynamicVal
			}
			return cty.ObjectVal(elements)
		}
	}
	defaulted, err := safehcl.Type{Constraint: cty.DynamicPseudoType, Defaults: want.Defaults}.Convert(value)
	if err != nil {
		c.found.Stop(err)
		return value
	}
	return defaulted
}

// mayTakeDefault reports whether an unknown attribute could turn out null, and be replaced by its default.
func (n *node) mayTakeDefault(attributes map[string]cty.Value) bool {
	for name := range n.Defaults.DefaultValues {
		if attribute, present := attributes[name]; present && !attribute.IsKnown() && attribute.Range().CouldBeNull() {
			return true
		}
	}
	return false
}

// unifiesMap reports whether the conversion of a map's elements to one type could change the result. Primitives can only become strings,
// which matters in one case: "1" is a bool, and 1 is not.
func (n *node) unifiesMap(given cty.Type) bool {
	if n.Defaults == nil || !given.IsMapType() {
		return false
	}
	wantsBool := func(name string) bool { return n.attributes[name].Constraint == cty.Bool }
	return !given.ElementType().IsPrimitiveType() || given.ElementType() == cty.Number && slices.ContainsFunc(n.names, wantsBool)
}

func anyOf(ty cty.Type) string {
	if ty == cty.DynamicPseudoType {
		return "any value"
	}
	return diag.Kind(ty)
}

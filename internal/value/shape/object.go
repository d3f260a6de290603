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
			c.found.Addf("%s is required, but missing. Set it to %s.", at.Attribute(name), anyOf(want.attributes[name].Constraint))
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
			c.found.AddHinted(hint, "%s is not in the type, so Terraform would drop it.", at.Attribute(name))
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
		return value
	}
	defaulted, err := safehcl.Type{Constraint: cty.DynamicPseudoType, Defaults: want.Defaults}.Convert(value)
	if err != nil {
		c.found.Stop(err)
		return value
	}
	return defaulted
}

// unifiesMap reports whether that could change a verdict. Primitives can only become strings,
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

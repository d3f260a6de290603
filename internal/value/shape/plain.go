package shape

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// convert is the type's own conversion, less the guesses that cty makes and apply could disprove.
// The value must have passed the check.
func (n *node) convert(value cty.Value) (cty.Value, error) {
	if n.plain {
		return n.convertPlain(value)
	}
	value, _ = settle(value, n)
	return n.Convert(value)
}

// convertPlain builds each object once. The general conversion builds it for the defaults and again for
// the types, which is most of the time that a long list takes.
func (n *node) convertPlain(value cty.Value) (cty.Value, error) {
	switch ty := value.Type(); {
	case !value.IsKnown() || value.IsNull():
	case n.Constraint.IsObjectType() && n.unifiesMap(ty):
		value, _ = settle(value, n)
		return n.Convert(value)
	case n.Constraint.IsObjectType():
		return n.convertObject(value.AsValueMap())
	case ty.IsPrimitiveType() || value.LengthInt() == 0:
	case ty.IsSetType() && !value.Length().IsKnown():
		return safehcl.Retype(value, n.Constraint), nil
	case n.Constraint.IsListType():
		elements := value.AsValueSlice()
		for i, element := range elements {
			var err error
			if elements[i], err = n.element.convertPlain(element); err != nil {
				return cty.NilVal, err
			}
		}
		return cty.ListVal(elements), nil
	default:
		elements := value.AsValueMap()
		for key, element := range elements {
			var err error
			if elements[key], err = n.element.convertPlain(element); err != nil {
				return cty.NilVal, err
			}
		}
		return cty.MapVal(elements), nil
	}
	value, _ = settle(value, n)
	return safehcl.Convert(value, n.Constraint)
}

func (n *node) convertObject(given map[string]cty.Value) (cty.Value, error) {
	attributes := make(map[string]cty.Value, len(n.names))
	for _, name := range n.names {
		declared := n.attributes[name]
		attribute, present := given[name]
		switch {
		case declared.defaulted && (!present || attribute.IsNull()):
			attribute = n.Defaults.DefaultValues[name]
		case !present:
			attribute = cty.NullVal(cty.DynamicPseudoType)
		}
		converted, err := declared.convertPlain(attribute)
		if err != nil {
			return cty.NilVal, err
		}
		if !converted.IsKnown() && declared.defaulted && !n.Defaults.DefaultValues[name].IsNull() {
			converted = converted.RefineNotNull()
		}
		attributes[name] = converted
	}
	return cty.ObjectVal(attributes), nil
}

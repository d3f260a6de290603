package shape

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// Conform converts a value to a type and applies its defaults, or fails with the problems that Check finds.
func Conform(value cty.Value, ty safehcl.Type) (cty.Value, error) {
	return checker{}.convert(value, ty)
}

// Fill is Conform, but a missing attribute becomes null, and an undeclared one that is null is dropped.
func Fill(value cty.Value, ty safehcl.Type) (cty.Value, error) {
	ty.Constraint = allOptional(ty.Constraint)
	return checker{dropsNulls: true}.convert(value, ty)
}

func (c checker) convert(value cty.Value, ty safehcl.Type) (cty.Value, error) {
	const heading = "the value does not fit the type"
	found, err := c.run(value, ty)
	if err := cmp.Or(err, found.Err(heading, "Correct the value, or change the type")); err != nil {
		return cty.NilVal, err
	}
	converted, err := newNode(ty.Constraint, ty.Defaults).convert(value)
	switch exact := ty.Constraint.WithoutOptionalAttributesDeep(); {
	case err == nil || limits.Exceeded(err):
		return converted, err
	case value.IsNull():
		return cty.NullVal(exact), nil
	case !value.IsKnown() || !value.IsWhollyKnown() && (ty.Defaults != nil || ty.Constraint.HasDynamicTypes()):
		// It may yet fit: an unknown can turn out null and give way to a default, or have a type in common with its neighbours.
		return cty.UnknownVal(exact), nil
	default:
		return cty.NilVal, fmt.Errorf("%s: %w", heading, safehcl.WithPath(err))
	}
}

func allOptional(ty cty.Type) cty.Type {
	switch {
	case ty.IsListType():
		return cty.List(allOptional(ty.ElementType()))
	case ty.IsSetType():
		return cty.Set(allOptional(ty.ElementType()))
	case ty.IsMapType():
		return cty.Map(allOptional(ty.ElementType()))
	case ty.IsTupleType():
		return cty.Tuple(lists.Map(ty.TupleElementTypes(), allOptional))
	case ty.IsObjectType():
		attributes := map[string]cty.Type{}
		for name, attribute := range ty.AttributeTypes() {
			attributes[name] = allOptional(attribute)
		}
		return cty.ObjectWithOptionalAttrs(attributes, slices.Collect(maps.Keys(attributes)))
	default:
		return ty
	}
}

package safehcl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// applyDefaults has the result of Defaults.Apply. That takes quadratic time on a long list, and
// exponential space where the default of a list holds objects that have such defaults in turn.
// So inside a default, nested counts the further ones. It is nil elsewhere.
func applyDefaults(defaults *typeexpr.Defaults, value cty.Value, nested *int) (cty.Value, error) {
	if defaults == nil || !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		return value, nil
	}

	ty := value.Type()
	names, parts := PartsOf(value)
	var defaulted map[string]bool
	if isKeyed(ty) && len(defaults.DefaultValues) > 0 {
		var filled map[string]cty.Value
		filled, defaulted = fillAttributes(defaults.DefaultValues, value.AsValueMap())
		names, parts = PartsOf(cty.ObjectVal(filled))
	}
	for i := range parts {
		child := ""
		switch {
		case isKeyed(ty) && defaults.Type.IsObjectType():
			child = names[i]
		case !isKeyed(ty) && defaults.Type.IsTupleType():
			child = strconv.Itoa(i)
		}
		count := nested
		if isKeyed(ty) && defaulted[names[i]] {
			count = cmp.Or(nested, new(int))
			if *count++; *count > limits.MaxDefaults {
				return cty.NilVal, fmt.Errorf("a default is %w", limits.ErrDefaults)
			}
		}
		var err error
		if parts[i], err = applyDefaults(defaults.Children[child], parts[i], count); err != nil {
			return cty.NilVal, err
		}
	}

	if len(parts) == 0 {
		return value, nil
	}
	if ty.IsCollectionType() {
		if unified, ok := unifyValues(parts); ok {
			return collect(ty, names, unified), nil
		}
	}
	return Structure(ty, names, parts), nil
}

func fillAttributes(defaults, given map[string]cty.Value) (filled map[string]cty.Value, defaulted map[string]bool) {
	filled, defaulted = map[string]cty.Value{}, map[string]bool{}
	maps.Copy(filled, given)
	for name := range defaults {
		switch value, present := given[name]; {
		case !present || value.IsNull():
			filled[name], defaulted[name] = defaults[name], true
		case !value.IsKnown() && value.Type() != cty.DynamicPseudoType && !defaults[name].IsNull():
			// If it turns out null, the default takes its place.
			filled[name] = value.RefineNotNull()
		}
	}
	return filled, defaulted
}

// unifyValues converts values to their common type, if they have one.
func unifyValues(values []cty.Value) ([]cty.Value, bool) {
	if sameTypes(values) {
		return values, true
	}
	common, conversions := convert.UnifyUnsafe(lists.Map(values, cty.Value.Type))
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

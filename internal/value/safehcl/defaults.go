package safehcl

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// applyDefaults has the result of Defaults.Apply. That takes quadratic time on a long list, and
// exponential space where the default of a list holds objects that have such defaults in turn.
func applyDefaults(budget *limits.Budget, defaults *typeexpr.Defaults, value cty.Value) (cty.Value, error) {
	if defaults == nil || !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		return value, nil
	}
	if err := budget.Spend(float64(8 + value.LengthInt() + 4*len(defaults.DefaultValues))); err != nil {
		return cty.NilVal, err
	}

	ty := value.Type()
	names, parts := PartsOf(value)
	if isKeyed(ty) && len(defaults.DefaultValues) > 0 {
		filled, err := fillAttributes(budget, defaults.DefaultValues, value.AsValueMap())
		if err != nil {
			return cty.NilVal, err
		}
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
		var err error
		if parts[i], err = applyDefaults(budget, defaults.Children[child], parts[i]); err != nil {
			return cty.NilVal, err
		}
	}

	if len(parts) == 0 {
		return value, nil
	}
	if ty.IsCollectionType() {
		if unified, ok := unifyValues(budget, parts); ok {
			return collect(budget, ty, names, unified)
		}
	}
	return Structure(ty, names, parts), budget.Err()
}

func fillAttributes(budget *limits.Budget, defaults, given map[string]cty.Value) (map[string]cty.Value, error) {
	filled := map[string]cty.Value{}
	maps.Copy(filled, given)
	for _, name := range slices.Sorted(maps.Keys(defaults)) {
		switch value, present := given[name]; {
		case !present || value.IsNull():
			if _, err := budget.Weigh(defaults[name]); err != nil {
				return nil, err
			}
			filled[name] = defaults[name]
		case !value.IsKnown() && value.Type() != cty.DynamicPseudoType && !defaults[name].IsNull():
			// If it turns out null, the default takes its place.
			filled[name] = value.RefineNotNull()
		}
	}
	return filled, nil
}

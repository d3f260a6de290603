package shape

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// Each element is compared with this many types at most.
const mostSamples = 32

// unifiesLikeList reports whether cty looks for a common type in this collection as it does in a list without defaults.
func (n *node) unifiesLikeList() bool {
	element := n.element.Constraint
	return element == cty.DynamicPseudoType || n.Defaults == nil && (n.Constraint.IsListType() || n.Constraint.IsMapType() && !element.IsTupleType())
}

// toCommonType converts elements of several types to the one that stands for "any". cty finds it by comparing every
// pair of elements, but one of each type decides as well. It reports false for what it leaves to the general conversion.
func toCommonType(elements []cty.Value, want cty.Type) ([]cty.Value, bool) {
	var samples []cty.Value
	for _, element := range elements {
		if !slices.ContainsFunc(samples, func(sample cty.Value) bool { return sample.Type().Equals(element.Type()) }) {
			if samples = append(samples, element); len(samples) > mostSamples {
				return nil, false
			}
		}
	}
	if len(samples) < 2 || len(samples) == len(elements) {
		return nil, false
	}

	list, err := safehcl.Convert(cty.TupleVal(samples), cty.List(want))
	if err != nil || list.Type().HasDynamicTypes() {
		return nil, false
	}
	converted := slices.Clone(elements)
	for i := range converted {
		for _, ty := range []cty.Type{want, list.Type().ElementType()} {
			if converted[i], err = safehcl.Convert(converted[i], ty); err != nil {
				return nil, false
			}
		}
	}
	return converted, true
}

// Package rules checks inputs: their combinations, members, CIDR prefixes, versions and quoting.
package rules

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
)

// A Combination is a rule on how many of some named inputs are set.
type Combination struct {
	allows func(set, all int) bool
	demand string
}

// The combinations.
var (
	ExactlyOne = Combination{demand: "Set exactly one of %s", allows: func(set, _ int) bool { return set == 1 }}
	AtMostOne  = Combination{demand: "Set at most one of %s", allows: func(set, _ int) bool { return set <= 1 }}
	AtLeastOne = Combination{demand: "Set at least one of %s", allows: func(set, _ int) bool { return set >= 1 }}
	AllOrNone  = Combination{demand: "Set all or none of %s", allows: func(set, all int) bool { return set == 0 || set == all }}
)

// Check validates an object or a map of inputs.
func (c Combination) Check(inputs cty.Value) (finding.Result, error) {
	found := new(finding.Collector)
	switch ty := inputs.Type(); {
	case inputs.IsNull():
		return found.Result()
	case !ty.IsObjectType() && !ty.IsMapType() && ty != cty.DynamicPseudoType:
		return finding.Result{}, fmt.Errorf("it takes an object that names the inputs, such as { vpc_id = var.vpc_id, "+
			"vpc_cidr = var.vpc_cidr }, but this is %s", diag.Kind(ty))
	case !inputs.IsKnown():
		found.Undecided()
		return found.Result()
	}

	var all, set []string
	unknown := 0
	for name, input := range inputs.Elements() {
		all = append(all, name.AsString())
		switch isSet, known := presence(input); {
		case !known:
			unknown++
		case isSet:
			set = append(set, name.AsString())
		}
	}

	canPass, canFail := false, false
	for count := len(set); count <= len(set)+unknown; count++ {
		passes := c.allows(count, len(all))
		canPass, canFail = canPass || passes, canFail || !passes
	}
	switch {
	case !canFail:
	case canPass:
		found.Undecided()
	case len(all) == 0:
		found.Addf(CodeWrongCombination, nil, c.demand+": there are none.", "the inputs")
	default:
		// The message names the inputs that are known to be set.
		found.Addf(CodeWrongCombination, nil, c.demand+": %s.", diag.Join(diag.Quoted(all), "and"), whichAreSet(set, all))
	}
	return found.Result()
}

func whichAreSet(set, all []string) string {
	names := diag.Join(diag.Quoted(set), "and")
	switch {
	case len(set) == 0:
		return "none is set"
	case len(set) == len(all) && len(all) == 2:
		return "both are set"
	case len(set) == len(all):
		return "all are set"
	case len(set) == 1:
		return "only " + names + " is set"
	default:
		return names + " are set"
	}
}

// presence tells whether an input is set, and whether that is known yet.
func presence(input cty.Value) (set, known bool) {
	switch {
	case !input.IsKnown():
		return presenceOfUnknown(input.Range())
	case input.IsNull():
		return false, true
	case input.Type() == cty.String:
		return input.AsString() != "", true
	case input.Type() == cty.Bool:
		return input.True(), true
	default:
		return input.Type() == cty.Number || input.LengthInt() > 0, true
	}
}

func presenceOfUnknown(bounds cty.ValueRange) (set, known bool) {
	var empty, filled bool
	switch ty := bounds.TypeConstraint(); {
	case ty == cty.Number:
		filled = true
	case ty == cty.String:
		filled = bounds.StringPrefix() != ""
	case ty.IsCollectionType():
		empty, filled = bounds.LengthUpperBound() == 0, bounds.LengthLowerBound() > 0
	case ty.IsObjectType() || ty.IsTupleType():
		empty = ty.Equals(cty.EmptyObject) || ty.Equals(cty.EmptyTuple)
		filled = !empty
	}
	set = filled && bounds.DefinitelyNotNull()
	return set, set || empty
}

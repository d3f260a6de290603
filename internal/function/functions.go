// Package function has guard's own functions, one function.Spec each.
package function

import (
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/rules"
)

// Specs returns the functions by name.
func Specs() map[string]*function.Spec {
	return map[string]*function.Spec{
		"after":   afterSpec,
		"defer":   deferSpec,
		"require": requireSpec,

		"check_exactly_one":  combinationSpec("exactly one of some inputs is", rules.ExactlyOne),
		"check_at_most_one":  combinationSpec("at most one of some inputs is", rules.AtMostOne),
		"check_at_least_one": combinationSpec("at least one of some inputs is", rules.AtLeastOne),
		"check_all_or_none":  combinationSpec("all or none of some inputs are", rules.AllOrNone),
		"check_cidrs":        checkCIDRsSpec(),
		"check_members":      checkMembersSpec(),
		"check_quoting":      checkQuotingSpec(),
		"check_schema":       checkSchemaSpec(),
		"check_type":         checkTypeSpec(),
		"check_version":      checkVersionSpec(),

		"conform":    conformSpec(),
		"encode_var": encodeVarSpec(),
		"fill":       fillSpec(),
	}
}

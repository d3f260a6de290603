package values

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Refusal is an expression that fails only because a release lacks a behavior.
type Refusal struct {
	Needs  eval.Behavior
	Module *module.Module
	Range  hcl.Range
	// Doubt, if it is set, is why a plan of that release may pass all the same.
	Doubt rule.Doubt
}

// RefusedWithout evaluates every instance again, as a release does that lacks some behaviors and reads the given modules.
func RefusedWithout(pass *rule.Pass, lacked eval.Behavior, tree *module.Tree) []Refusal {
	var refusals []Refusal
	// All else that this pass finds has been reported, or follows from a refusal.
	for _, found := range walked.Of(rule.NewPass(pass.Lacking(lacked, tree), pass.Occasion)) {
		if found.needs != 0 {
			refusals = append(refusals, Refusal{found.needs, found.site.Module, found.site.Range, found.doubt})
		}
	}
	return refusals
}

package audit

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

var CodeSharedState = diag.OfValues.Finding("shared-state",
	"The backends of two root modules or Terragrunt units name the same state, so each apply would destroy the other's "+
		"objects. The one whose objects the state has must keep it. Give the other its own.")

var sharedState = &rule.Rule{
	Name:  "shared-state",
	Doc:   "Two root modules or units keep the same state.",
	Reads: rule.AsAuthored,
	Runs:  rule.AmongOthers,
	Check: func(pass *rule.Pass) {
		if state, at, isKnown := pass.State(); isKnown {
			found := diag.Warningf(CodeSharedState, "Two root modules keep the same state\n"+
				"An apply of either destroys the objects of the other, so apply neither for now. Run state list to see whose "+
				"objects the state has: that one must keep it. Give the other a state of its own, and run init -reconfigure there.")
			found.Claim, found.HideSource = state, true
			pass.Report(found.At(at))
		}
	},
}

// settleClaims makes a finding of each claim that an earlier deployment has made too, and removes all others.
func settleClaims(audited []auditedRoot) {
	type claimant struct{ root, name string }
	first := map[string]claimant{}
	counts := func(one auditedDeployment, claim diag.Diagnostic) bool {
		return (!one.isSketch || claim.Code == CodeSharedState) && (one.origin == deployment.Declared || !deployment.IsSample(one.name))
	}
	for _, root := range audited {
		for _, one := range root.deployments {
			for _, audit := range one.audits {
				for _, claim := range audit.oldClaims {
					if counts(one, claim) {
						first[claim.Claim] = claimant{root.dir, one.name}
					}
				}
			}
		}
	}
	for _, root := range audited {
		for _, one := range root.deployments {
			this := claimant{root.dir, one.name}
			for i, audit := range one.audits {
				for _, claim := range audit.claims {
					other, isTaken := first[claim.Claim]
					// Only a declaration shows that two sets of inputs are two deployments. Their states are told apart
					// by init, which guard does not see.
					areTwo := other.root != this.root ||
						other.name != this.name && one.origin == deployment.Declared && claim.Code != CodeSharedState
					switch {
					case !counts(one, claim):
					case !isTaken:
						first[claim.Claim] = this
					case areTwo:
						claim.Claim, claim.Detail = "", "The other is "+other.name+". "+claim.Detail
						one.audits[i].found = append(one.audits[i].found, claim)
					}
				}
			}
		}
	}
}

// splitClaims separates the claims from the findings.
func splitClaims(all diag.Diagnostics) (found, claims diag.Diagnostics) {
	isClaim := func(one diag.Diagnostic) bool { return one.Claim != "" }
	claims = lists.Filter(all, isClaim)
	return slices.DeleteFunc(all, isClaim), claims
}

package audit

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
)

var otherRoots = &rule.Rule{
	Name:  "other-roots",
	Doc:   "A patch of another root module has generated a file that breaks this one, in a local module that both call.",
	Reads: rule.AsAuthored,
	Runs:  rule.WithoutPlan | rule.DuringPlan,
	Check: func(pass *rule.Pass) {
		for _, found := range patch.CheckOtherRoots(pass.Tree) {
			pass.Report(found)
		}
	},
}

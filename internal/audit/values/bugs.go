package values

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// Bugs must be the last rule, so that it sees what all others have evaluated.
var Bugs = &rule.Rule{
	Name:  "bugs",
	Doc:   "Guard's evaluator has crashed on an expression.",
	Reads: rule.AsPatched,
	Runs:  rule.WithoutPlan | rule.DuringPlan | rule.WithPlan | rule.WithFailedPlan,
	Check: func(pass *rule.Pass) {
		if pass.Deployment == nil {
			return
		}
		for _, bug := range pass.Root.Bugs() {
			pass.Report(diag.Warningf(CodeBug, "Guard has a bug, and did not check this expression\n"+
				"It need not be wrong. Please report it, with the stack trace that %s=1 gives.", eval.CrashOnBug).At(bug))
		}
	},
}

package values

import "github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"

// OtherRootsOutputs reports the reads that the walk over the instances has come to.
var OtherRootsOutputs = &rule.Rule{
	Name:  "other-roots-outputs",
	Doc:   "A terraform_remote_state is asked for an output that the other root module does not declare.",
	Reads: rule.AsPatched,
	Runs:  rule.WithoutPlan,
	Check: func(pass *rule.Pass) {
		walked.Of(pass)
		for _, read := range pass.Root.UnknownOutputs() {
			pass.Report(pass.Site(read.Module, "the read", read.Range).Itself().Apply(read.Diagnostic).About(read.Module.Address))
		}
	},
}

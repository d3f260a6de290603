package inputs

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// Arguments compares the names in each module block with the variables of the module that it calls.
var Arguments = &rule.Rule{
	Name:  "arguments",
	Doc:   "A module block sets an argument that is no variable, or lacks one that is required.",
	Reads: rule.AsAuthored,
	Runs:  rule.WithoutPlan | rule.DuringPlan,
	Check: checkArguments,
}

func checkArguments(pass *rule.Pass) {
	for _, mod := range pass.Tree.Modules[1:] {
		for _, unknown := range mod.UnknownArguments() {
			pass.Report(unknown)
		}
		for name, variable := range mod.Config.Variables {
			if variable.Required && mod.Call.Inputs[name] == nil {
				pass.Report(diag.Errorf(CodeMissingArgument,
					"Missing required argument %q\nThis variable of %s has no default. Set it in the module block.",
					name, mod.Address).At(mod.Call.Range).About(mod.Address).Of(name, ""))
			}
		}
	}
}

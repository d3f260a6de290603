package inputs

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// MissingVariables finds the required variables that a declared deployment does not set. Any other deployment may get
// them from somewhere that guard does not see, so there they are only counted.
var MissingVariables = &rule.Rule{
	Name:  "missing-variables",
	Doc:   "A declared deployment does not set a required variable.",
	Reads: rule.AsAuthored,
	Runs:  rule.WithoutPlan,
	Check: checkMissing,
}

func checkMissing(pass *rule.Pass) {
	// A variables file that cannot be read may set any.
	if pass.Definition.Origin != deployment.Declared || len(pass.Unreadable) > 0 {
		return
	}
	for _, variable := range pass.Root.UnsetVariables() {
		found := diag.Errorf(CodeMissingVariable, "The required variable %q is not set\n"+
			"A plan would fail, or ask for it. Set it in a variables file of the deployment, or give it a default. "+
			"If the real run sets it in another way, add it to external in %s.", variable.Name, deployment.SettingsFile)
		pass.Report(found.At(variable.Range).About("var." + variable.Name))
	}
}

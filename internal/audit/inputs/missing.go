package inputs

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// MissingVariables finds the required variables that a declared deployment or a unit does not set. Any other may get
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
	unit := pass.Definition.Unit
	if pass.Definition.Origin != deployment.Declared && unit == nil || len(pass.Unreadable) > 0 {
		return
	}
	for _, variable := range pass.Root.UnsetVariables() {
		found := diag.Errorf(CodeMissingVariable, "The required variable %q is not set\n"+
			"A plan would fail, or ask for it. Set it in a variables file of the deployment, or give it a default. "+
			"If the real run sets it in another way, add it to external in %s.", variable.Name, deployment.SettingsFile)
		if found.Range = variable.Range; unit != nil {
			found.Severity, found.Range = diag.Warning, unit.At
			found.Detail = "A plan would fail, or ask for it, unless TF_VAR_" + variable.Name + " is set. " +
				"If the real run sets that, as for a secret, ignore this. Otherwise add it to the unit's inputs."
			found.Trace = []diag.Step{{Address: "inputs", Range: unit.At}, {Address: "var." + variable.Name, Range: variable.Range}}
			found.Topic = topicOfMissing(variable.Name)
		}
		pass.Report(found.About("var." + variable.Name))
	}
}

// topicOfMissing lets a misspelt input stand for the variable that it leaves without a value.
func topicOfMissing(name string) string { return "the lack of var." + name }

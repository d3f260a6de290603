package inputs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// UndeclaredVariables compares what the root module is given with the variables that it declares.
var UndeclaredVariables = &rule.Rule{
	Name:  "undeclared-variables",
	Doc:   "A variables file or -var sets a name that the root module does not declare.",
	Reads: rule.AsAuthored,
	Runs:  rule.WithoutPlan | rule.DuringPlan,
	Check: checkUndeclared,
}

func checkUndeclared(pass *rule.Pass) {
	declared := pass.Tree.Root.Config.Variables
	names := slices.Sorted(maps.Keys(declared))
	for _, assignment := range pass.Assignments {
		// What many units inherit is mostly meant for others.
		if declared[assignment.Name] != nil || assignment.Inherited && !diag.IsTypo(assignment.Name, unset.Of(pass)) {
			continue
		}
		if assignment.Name == "" && assignment.Origin == eval.FromFlag {
			pass.Report(diag.Warningf(CodeUndeclaredVariable,
				"A -var option does not begin with the name of a variable\nA plan would refuse it. Write -var NAME=VALUE."))
			continue
		}
		effect := "its value is ignored"
		if assignment.Origin == eval.FromFlag {
			effect = "a plan would refuse this -var option"
		}
		remedy := cmp.Or(diag.DidYouMean(assignment.Name, names), "Declare it, or remove it.")
		warning := diag.Warningf(CodeUndeclaredVariable,
			"Variable %q is not declared\nThe root module has no variable of this name, so %s. %s",
			assignment.Name, effect, remedy).At(assignment.NameRange).About("var." + assignment.Name)
		warning.HideSource = true
		if meant, isNear := diag.Nearest(assignment.Name, names); isNear {
			warning.Supersedes = []string{topicOfMissing(meant)}
		}
		pass.Report(warning)
	}
}

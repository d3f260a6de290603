package inputs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// checkArguments compares the names in each module block with the module's variables.
func checkArguments(tree *module.Tree) diag.Diagnostics {
	var found diag.Diagnostics
	for _, mod := range tree.Modules[1:] {
		found = append(found, mod.UnknownArguments()...)
		for name, variable := range mod.Config.Variables {
			if variable.Required && mod.Call.Inputs[name] == nil {
				found = append(found, diag.Errorf(CodeMissingArgument,
					"Missing required argument %q\nThis variable of %s has no default. Set it in the module block.",
					name, mod.Address).At(mod.Call.Range).About(mod.Address).Of(name, ""))
			}
		}
	}
	return found
}

func undeclaredVariables(tree *module.Tree, assignments []eval.Assignment) diag.Diagnostics {
	declared := tree.Root.Config.Variables
	names := slices.Sorted(maps.Keys(declared))
	var found diag.Diagnostics
	for _, assignment := range assignments {
		if declared[assignment.Name] != nil {
			continue
		}
		if assignment.Name == "" && assignment.Origin == eval.FromFlag {
			found = append(found, diag.Warningf(CodeUndeclaredVariable,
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
		found = append(found, warning)
	}
	return found
}

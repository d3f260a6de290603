package inputs

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeDroppedAttribute = diag.OfInputs.Finding("dropped-attribute",
		"A variable's object type has no attribute of this name, so the engine discards the value, and nothing "+
			"else uses it. Correct the name, or remove the attribute.")
	CodeUnreadAttribute = diag.OfInputs.Finding("unread-attribute",
		"A module takes an object without declaring its attributes, reads others by name, and never reads this "+
			"one. Correct the name, or remove the attribute.")
	CodeUnusedInput = diag.OfInputs.Finding("unused-input",
		"A module block sets a variable, or an attribute that its type declares, and nothing in the module reads it. "+
			"Remove it, or make the module use it.")
	CodeImpossibleRead = diag.OfInputs.Finding("impossible-read",
		"`try`, `can` or `lookup` reads an attribute which the value's type does not have, so the fallback always "+
			"wins. Correct the name, or declare the attribute.")
	CodeMissingArgument = diag.OfInputs.Finding("missing-argument",
		"A module block does not set a variable that has no default. Add the argument.")
	CodeInvalidValue = diag.OfInputs.Finding("invalid-value",
		"A variable is given a value that does not fit its type, or a wrapper misquoted the text of `-var` or "+
			"`TF_VAR_`. Correct the part that the message names, or pass the value in a `.tfvars.json` file.")
	CodeMissingVariable = diag.OfInputs.Finding("missing-variable",
		"A deployment that `.guard.hcl` declares, or a Terragrunt unit, does not set a required variable of its root "+
			"module. Set it, or list it in `external`. For a unit it is a warning, as `TF_VAR_` may set it.")
	CodeOverriddenInput = diag.OfInputs.Finding("overridden-input",
		"A Terragrunt input has no effect, because a variables file gives the variable another value. "+
			"To keep what is deployed, remove the input.")
	CodeUndeclaredVariable = diag.OfInputs.Finding("undeclared-variable",
		"A variables file, `-var` or a Terragrunt input sets a name that the root module does not declare, or a `TF_VAR_` name is "+
			"nearly that of a variable which is not set. Correct the name. If the file also serves other root "+
			"modules, you can ignore this warning.")
)

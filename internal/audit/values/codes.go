package values

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeFailedValidation = diag.OfValues.Finding("failed-validation",
		"A value fails a `validation` of the variable that it reaches. Change the value.")
	CodeFailedPrecondition = diag.OfValues.Finding("failed-precondition",
		"A precondition, a postcondition or a guard_check is false. It is a warning for a `check` block, and "+
			"wherever else a plan would only warn.")
	CodeFailedExpression = diag.OfValues.Finding("failed-expression",
		"A plan would fail on an expression: an index, a function's argument, a template, a duplicate key, a "+
			"missing instance key, or a `count` or `for_each` of the wrong type. It is a note for a file that does "+
			"not exist yet.")
	CodeUnknownReference = diag.OfValues.Finding("unknown-reference",
		"A variable, local value, resource, module or module output is not declared. It is a warning where the "+
			"engine may never evaluate the reference, or `try` hides the error.")
	CodeCycle = diag.OfValues.Finding("cycle",
		"Blocks wait for each other, or one refers to itself. Remove one step of the trace.")
)

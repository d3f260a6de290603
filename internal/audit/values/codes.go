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
			"missing instance key, a `count` or `for_each` of the wrong type, a sensitive or ephemeral value where "+
			"none may be, or the address in an `import` or a `moved` block. It is a note for a file that does not exist yet.")
	CodeUnknownReference = diag.OfValues.Finding("unknown-reference",
		"A variable, local value, resource, module, module output or provider alias is not declared. It is a warning where the "+
			"engine may never evaluate the reference, or `try` hides the error.")
	CodeBug = diag.OfValues.Finding("guard-bug",
		"Guard crashed on an expression, and checked the others. It is a warning, and no mistake of yours. Please report it.")
	CodeCycle = diag.OfValues.Finding("cycle",
		"Blocks wait for each other, or one refers to itself. Remove one step of the trace.")
)

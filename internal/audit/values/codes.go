package values

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeFailedValidation means that a value fails a `validation` of the variable that it reaches. Change the value.
	CodeFailedValidation diag.Code = "failed-validation"
	// CodeFailedPrecondition means that a precondition, a postcondition or a guard_check is false. It is a warning for
	// a `check` block, and wherever else a plan would only warn.
	CodeFailedPrecondition diag.Code = "failed-precondition"
	// CodeFailedExpression means that a plan would fail on an expression: an index, a function's argument, a template,
	// a duplicate key, a missing instance key, or a `count` or `for_each` of the wrong type. It is a note for a file
	// that does not exist yet.
	CodeFailedExpression diag.Code = "failed-expression"
	// CodeUnknownReference means that a variable, local value, resource, module or module output is not declared.
	// It is a warning where the engine may never evaluate the reference, or `try` hides the error.
	CodeUnknownReference diag.Code = "unknown-reference"
	// CodeCycle means that blocks wait for each other, or that one refers to itself. Remove one step of the trace.
	CodeCycle diag.Code = "cycle"
)

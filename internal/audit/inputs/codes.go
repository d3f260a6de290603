package inputs

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeDroppedAttribute means that a variable's object type has no attribute of this name, so the engine discards
	// the value, and that nothing else uses it. Correct the name, or remove the attribute.
	CodeDroppedAttribute diag.Code = "dropped-attribute"
	// CodeUnreadAttribute means that a module takes an object without declaring its attributes, reads others by name,
	// and never reads this one. Correct the name, or remove the attribute.
	CodeUnreadAttribute diag.Code = "unread-attribute"
	// CodeImpossibleRead means that `try`, `can` or `lookup` reads an attribute which the value's type does not have,
	// so the fallback always wins. Correct the name, or declare the attribute.
	CodeImpossibleRead diag.Code = "impossible-read"
	// CodeMissingArgument means that a module block does not set a variable that has no default. Add the argument.
	CodeMissingArgument diag.Code = "missing-argument"
	// CodeInvalidValue means that a variable is given a value that does not fit its type, or that a wrapper misquoted
	// the text of `-var` or `TF_VAR_`. Correct the part that the message names, or pass the value in a `.tfvars.json`
	// file.
	CodeInvalidValue diag.Code = "invalid-value"
	// CodeUndeclaredVariable means that a variables file or `-var` sets a name that the root module does not declare.
	// Correct the name. If the file also serves other root modules, you can ignore this warning.
	CodeUndeclaredVariable diag.Code = "undeclared-variable"
)

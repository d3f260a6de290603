package shape

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeWrongType = diag.OfChecks.Code("wrong-type",
		"A part of a value cannot be converted to its declared type. Change the value or the type.")
	CodeMissingAttribute = diag.OfChecks.Code("missing-attribute",
		"An object lacks an attribute that its type requires. Set it, or make it optional.")
	CodeUndeclaredAttribute = diag.OfChecks.Code("undeclared-attribute",
		"An object has an attribute that its type does not declare. Rename or remove it.")
)

package shape

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeWrongType means that a part of a value cannot be converted to its declared type. Change the value or the type.
	CodeWrongType diag.Code = "wrong-type"
	// CodeMissingAttribute means that an object lacks an attribute that its type requires. Set it, or make it optional.
	CodeMissingAttribute diag.Code = "missing-attribute"
	// CodeUndeclaredAttribute means that an object has an attribute that its type does not declare. Rename or remove it.
	CodeUndeclaredAttribute diag.Code = "undeclared-attribute"
)

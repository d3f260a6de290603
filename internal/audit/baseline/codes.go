package baseline

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeInvalid means that a baseline is missing or damaged, comes from a newer guard, or cannot be written.
	// Restore it, or write it again with `guard audit -write-baseline`.
	CodeInvalid diag.Code = "invalid-baseline"
	// CodeOutdated means that a baseline has version 1, whose entries do not say which rule, instance and root module
	// they are for. It is a warning that `-error` does not raise. Write the file again with `guard audit -write-baseline`.
	CodeOutdated diag.Code = "outdated-baseline"
)

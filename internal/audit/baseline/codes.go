package baseline

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeInvalid = diag.OfAnyCommand.Code("invalid-baseline",
		"A baseline is missing or damaged, comes from a newer guard, or cannot be written. Restore it, or write "+
			"it again with `guard audit -write-baseline`.")
	CodeOutdated = diag.OfAnyCommand.Code("outdated-baseline",
		"A baseline has version 1, whose entries do not say which rule, instance and root module they are for. It "+
			"is a warning that `-error` does not raise. Write the file again with `guard audit -write-baseline`.")
)

package provider

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var CodeCheckFailed = diag.OfChecks.Code("check-failed",
	"A condition of a guard_check is false, or its errors or warnings argument has a message.")

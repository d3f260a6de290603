package provider

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

// CodeCheckFailed means that a condition of a guard_check is false, or that its errors or warnings argument has a message.
const CodeCheckFailed diag.Code = "check-failed"

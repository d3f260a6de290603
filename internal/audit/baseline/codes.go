package baseline

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

// CodeInvalid means that a baseline is missing or damaged, comes from a newer guard, or cannot be written.
// Restore it, or write it again with `guard audit -write-baseline`.
const CodeInvalid diag.Code = "invalid-baseline"

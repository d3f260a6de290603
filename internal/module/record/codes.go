package record

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

// CodeDamaged means that the record of patches in the data directory cannot be read, or that a patched file was edited
// afterwards. Install the modules again.
const CodeDamaged diag.Code = "patch-damaged"

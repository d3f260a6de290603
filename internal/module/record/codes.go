package record

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var CodeDamaged = diag.OfPatches.Code("patch-damaged",
	"The record of patches in the data directory cannot be read, or a patched file was edited afterwards. "+
		"Install the modules again.")

package lock

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// stale returns a diagnostic for each module whose block asks for something other than what is installed.
func (c *comparison) stale() diag.Diagnostics {
	var found diag.Diagnostics
	for _, mod := range c.downloads {
		if err := mod.CheckInstalled(mod.Call.Source, mod.Call.Version); err != nil {
			found = append(found, diag.FromError(err))
		}
	}
	return found
}

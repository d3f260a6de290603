package lock

import (
	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

const initAdvice = "Run terraform init or tofu init first."

// stale returns a diagnostic for each module whose block asks for something other than what is installed.
func (c *comparison) stale() diag.Diagnostics {
	var found diag.Diagnostics
	for _, mod := range c.downloads {
		switch call := mod.Call; {
		case call.Source.Literal && !source.Parse(call.Source.Text).InstallsAs(mod.source):
			found = append(found, atCall(mod.Module, diag.Errorf(module.CodeNotInstalled,
				"The source of %s has changed since it was installed\nIt was installed from %s. %s",
				mod.Address, mod.source, initAdvice)))
		case call.Version.Literal && !Allows(call.Version.Text, mod.Installed.Version):
			found = append(found, atCall(mod.Module, diag.Errorf(module.CodeNotInstalled,
				"The version of %s has changed since it was installed\n"+
					"Its module block does not allow what is installed, %s. %s",
				mod.Address, c.installed.Modules[mod.Address].Label(), initAdvice)))
		}
	}
	return found
}

// Allows reports whether a module block's version argument, which can be empty, allows a version.
func Allows(constraint, installed string) bool {
	if constraint == "" {
		return true
	}
	constraints, badConstraint := version.NewConstraint(constraint)
	found, badVersion := version.NewVersion(installed)
	return badConstraint == nil && badVersion == nil && constraints.Check(found)
}

package lock

import (
	"fmt"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

// Stale returns a message for each module whose block asks for something other than what is installed.
// An engine checks this itself before it plans.
func (s *Survey) Stale() []string {
	const advice = "Run terraform init or tofu init first."
	var failures []string
	for _, mod := range s.downloads {
		switch call := mod.Call; {
		case call.Source.Literal && !source.Parse(call.Source.Text).InstallsAs(mod.source):
			failures = append(failures, fmt.Sprintf("The source of %s has changed since it was installed\nIt was installed from %s. %s", mod.Address, mod.source, advice))
		case !allows(call.Version, mod.Installed.Version):
			failures = append(failures, fmt.Sprintf("The version of %s has changed since it was installed\nIts module block does not allow what is installed, %s. %s",
				mod.Address, s.installed.Modules[mod.Address].label(), advice))
		}
	}
	return failures
}

func allows(constraint module.Setting, installed string) bool {
	if !constraint.Literal || constraint.Text == "" {
		return true
	}
	constraints, badConstraint := version.NewConstraint(constraint.Text)
	found, badVersion := version.NewVersion(installed)
	return badConstraint == nil && badVersion == nil && constraints.Check(found)
}

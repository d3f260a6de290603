package modulelock

import (
	"fmt"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/modules"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/modulesource"
)

// Stale returns a message for each module whose block asks for something other than what is installed.
// An engine checks this itself before it plans.
func (s *Survey) Stale() []string {
	const advice = "Run terraform init or tofu init first."
	var failures []string
	for _, module := range s.downloads {
		switch call := module.Call; {
		case call.Source.Literal && !modulesource.Parse(call.Source.Text).InstallsAs(module.source):
			failures = append(failures, fmt.Sprintf("The source of %s has changed since it was installed\nIt was installed from %s. %s", module.Address, module.source, advice))
		case !allows(call.Version, module.Installed.Version):
			failures = append(failures, fmt.Sprintf("The version of %s has changed since it was installed\nIts module block does not allow what is installed, %s. %s",
				module.Address, s.installed.Modules[module.Address].label(), advice))
		}
	}
	return failures
}

func allows(constraint modules.Setting, installed string) bool {
	if !constraint.Literal || constraint.Text == "" {
		return true
	}
	constraints, badConstraint := version.NewConstraint(constraint.Text)
	found, badVersion := version.NewVersion(installed)
	return badConstraint == nil && badVersion == nil && constraints.Check(found)
}

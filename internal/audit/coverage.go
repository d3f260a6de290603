package audit

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// A Coverage counts what an audit has looked at, and what it has not. Its silence is worth only as much as this says.
type Coverage struct {
	Deployments int `json:"deployments"`
	// UninstalledModules are module calls. UnvalidatedResources are the resource and data blocks whose arguments no
	// provider has checked. Each counts once for a root module, however many deployments that has.
	UninstalledModules   int `json:"uninstalled_modules"`
	UnvalidatedResources int `json:"unvalidated_resources"`
	// UnsetVariables are the required variables that any deployment of their root module leaves without a value.
	UnsetVariables int `json:"unset_variables"`
	// Undecided are the checks that lack anything else, once for each cause.
	Undecided int `json:"undecided"`

	// hasNotes is set if any check was undecided, even one whose note the user has silenced, and which is not counted.
	hasNotes bool
}

// IsComplete reports whether something was audited, and nothing was left out.
func (c Coverage) IsComplete() bool {
	return c.Deployments > 0 && c == Coverage{Deployments: c.Deployments}
}

func (c *Coverage) add(root auditedRoot) {
	unset := map[string]bool{}
	for _, one := range root.deployments {
		for _, audit := range one.audits {
			isUndecided := func(found diag.Diagnostic) bool { return found.Code == diag.CodeUndecided }
			c.hasNotes = c.hasNotes || !one.isBare && slices.ContainsFunc(audit.found, isUndecided)
			for _, variable := range audit.unset {
				if !one.isBare {
					unset[variable.Name] = true
				}
			}
		}
	}
	c.Deployments += len(root.deployments)
	c.UninstalledModules += root.uninstalled
	c.UnvalidatedResources += root.resources
	c.UnsetVariables += len(unset)
}

func (c *Coverage) countUndecided(found diag.Diagnostics) {
	for _, one := range found {
		if one.Code == diag.CodeUndecided && one.Gap == 0 {
			c.Undecided++
		}
	}
}

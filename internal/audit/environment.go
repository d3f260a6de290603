package audit

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/inputs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// forgetSharedEnvironment removes the findings about a TF_VAR_ name that another of the root modules declares. It is
// meant for that one, however near it is to a variable of the others.
func forgetSharedEnvironment(audited []auditedRoot) {
	declared := map[string]bool{}
	for _, root := range audited {
		for _, name := range root.variables {
			declared[name] = true
		}
	}
	for _, root := range audited {
		for _, one := range root.deployments {
			for i, audit := range one.audits {
				one.audits[i].found = slices.DeleteFunc(audit.found, func(found diag.Diagnostic) bool {
					name, isMisspelt := inputs.MisspeltName(found)
					return isMisspelt && declared[name]
				})
			}
		}
	}
}

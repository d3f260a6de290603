package rule

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// TopicOfValue is the Topic of a failure that blames the value on a line. A failed validation of that value supersedes it.
func TopicOfValue(at hcl.Range) string { return "the value at " + at.String() }

// CountInstances describes a group of instances that fail alike.
func CountInstances(members diag.Diagnostics) diag.Diagnostic {
	shown, instances := members[0], map[string]bool{}
	for _, member := range members {
		instances[member.Identity.Instance] = true
	}
	if others := len(instances) - 1; others > 0 {
		shown.Detail += "\n\nThe same fails in " + diag.Count(others, "other instance") + "."
	}
	return shown
}

package rule

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// TopicOfValue is the Topic of a failure that blames the value on a line. A failed validation of that value supersedes it.
func TopicOfValue(at hcl.Range) string { return "the value at " + at.String() }

// CountInstances describes a group of instances that fail alike.
func CountInstances(members diag.Diagnostics) diag.Diagnostic {
	shown, instances := members[0], lists.GroupBy(members, func(one diag.Diagnostic) string { return one.Identity.Instance })
	if others := len(instances) - 1; others > 0 {
		shown.Detail += "\n\nThe same fails in " + diag.Count(others, "other instance") + "."
	}
	return shown
}

// CountUses describes a group of the places that use one undeclared name.
func CountUses(members diag.Diagnostics) diag.Diagnostic {
	places := lists.GroupBy(members, func(one diag.Diagnostic) hcl.Range { return one.Range })
	if len(places) == 1 {
		return CountInstances(members)
	}
	shown := slices.MinFunc(members, func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), module.ComparePlaces(a.Range, b.Range))
	})
	shown.Detail += "\n\nThe name is used in " + diag.Count(len(places)-1, "other place") + " too."
	return shown
}

package resources

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// holds reports whether a condition certainly holds for a resource.
func holds(c facts.Condition, r *snapshot.Resource) bool {
	return slices.ContainsFunc(r.Fields(c.Path), func(f snapshot.Field) bool {
		return !f.Unknown && strings.HasSuffix(f.Text, c.Suffix)
	})
}

// mayHoldAny reports whether one of some conditions holds for a resource, or is about a value that is unknown.
func mayHoldAny(conditions []facts.Condition, r *snapshot.Resource) bool {
	return slices.ContainsFunc(conditions, func(c facts.Condition) bool { return holds(c, r) || r.Field(c.Path).Unknown })
}

package module

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// IgnoredChanges returns each entry of ignore_changes, as the steps from an instance. The keyword all has no steps.
func (r *Resource) IgnoredChanges() (all []hcl.Traversal) {
	ignored := r.Argument("lifecycle", "ignore_changes")
	if ignored == nil {
		return nil
	}
	entries, notAList := hcl.ExprList(ignored.Expr)
	if notAList.HasErrors() {
		return []hcl.Traversal{{}}
	}
	for _, entry := range entries {
		if steps, diags := hcl.RelTraversalForExpr(Unquoted(entry)); !diags.HasErrors() {
			all = append(all, steps)
		}
	}
	return all
}

// IgnoredPaths is IgnoredChanges with each entry as its names and keys: {"tags", "Owner"} for tags["Owner"].
func (r *Resource) IgnoredPaths() [][]string {
	return lists.Map(r.IgnoredChanges(), NamesOf)
}

// NamesOf returns the names and keys of a traversal as texts.
func NamesOf(traversal hcl.Traversal) []string {
	names := make([]string, len(traversal))
	for i, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names[i] = step.Name
		case hcl.TraverseAttr:
			names[i] = step.Name
		case hcl.TraverseIndex:
			names[i] = addrs.KeyOf(step.Key).Text
		}
	}
	return names
}

// IgnoresChanges reports whether ignore_changes covers an argument or any part of it, and whether only a part.
func (r *Resource) IgnoresChanges(name string) (isIgnored, inPart bool) {
	for _, path := range r.IgnoredPaths() {
		switch {
		case len(path) == 0 || len(path) == 1 && path[0] == name:
			return true, false
		case path[0] == name:
			isIgnored = true
		}
	}
	return isIgnored, isIgnored
}

package graph

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Resource is a resource block in one module of a tree.
type Resource = eval.Block

// Match returns the managed resources in and below base that any of the patterns covers, and an error for each pattern
// that covers none. argument is the name of the list of patterns.
func (g *Graph) Match(base *module.Module, argument string, patterns []string) ([]Resource, diag.Diagnostics) {
	matched, failures := g.match(g.scopes[base], argument, patterns)
	return lists.Map(matched, (*resource).block), failures
}

// Cycle returns the addresses of the resources on a cycle through a resource, beginning and ending with it, or nil.
func (g *Graph) Cycle(address string) []string {
	start := g.byAddress()[address].start
	path := g.shortestPath(start, start)
	if path == nil {
		return nil
	}
	return append([]string{address}, g.resourcesOn(path)...)
}

// FirstReference returns the first reference on a path by which one resource waits for another.
func (g *Graph) FirstReference(then, first string) (reference *module.Reference, waits bool) {
	if g.byAddress()[first] == nil {
		return nil, false
	}
	for _, e := range g.shortestPath(g.byAddress()[then].start, g.byAddress()[first].done) {
		if e.from != nil {
			return e.from, true
		}
	}
	return nil, false
}

// ProveResources is Prove for resources that are matched already, in this tree or in another with the same addresses.
// Its failures have no advice.
func (g *Graph) ProveResources(first, then []Resource) diag.Diagnostics {
	here := func(r Resource) *resource { return g.byAddress()[r.Address()] }
	var failures diag.Diagnostics
	for _, found := range g.gaps(lists.Map(first, here), lists.Map(then, here)) {
		m := &message{}
		m.gap(found)
		failures = append(failures, diag.FromText(CodeMissingOrder, diag.Error, m.String()))
	}
	return failures
}

// InheritedCreateBeforeDestroy maps each managed resource that lacks create_before_destroy, and on which the engines
// force it, to a resource that has the setting and depends on it.
func (g *Graph) InheritedCreateBeforeDestroy() map[string]string {
	// reachedFrom has, for each node, the first such resource that leads to it.
	reachedFrom := make([]*resource, len(g.edges))
	for _, r := range g.managed {
		if !r.config.CreateBeforeDestroy {
			continue
		}
		for pending := []node{r.start}; len(pending) > 0; pending = pending[1:] {
			for _, e := range g.edges[pending[0]] {
				if reachedFrom[e.to] == nil {
					reachedFrom[e.to], pending = r, append(pending, e.to)
				}
			}
		}
	}
	inherited := map[string]string{}
	for _, r := range g.managed {
		if dependant := reachedFrom[r.done]; dependant != nil && !r.config.CreateBeforeDestroy {
			inherited[r.address()] = dependant.address()
		}
	}
	return inherited
}

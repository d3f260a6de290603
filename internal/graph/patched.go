package graph

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// CycleThrough returns a reference that chosen accepts and that is on a cycle, with the addresses of the resources on
// that cycle. It returns nil if there is none.
func (g *Graph) CycleThrough(chosen func(at hcl.Range) bool) (*module.Reference, []string) {
	for from, leaving := range g.edges {
		for _, e := range leaving {
			if e.from == nil || !chosen(e.from.Range) {
				continue
			}
			if back := g.shortestPath(e.to, node(from)); back != nil {
				return e.from, g.resourcesOn(append([]edge{e}, back...))
			}
		}
	}
	return nil, nil
}

// resourcesOn returns the addresses of the resources that a path leads through.
func (g *Graph) resourcesOn(path []edge) []string {
	starts := map[node]*resource{}
	for _, r := range g.byAddress() {
		starts[r.start] = r
	}
	var addresses []string
	for _, step := range path {
		if r := starts[step.to]; r != nil {
			addresses = append(addresses, r.address())
		}
	}
	return addresses
}

// DeferringResources maps each data source that waits through a depends_on or a condition to the sorted managed
// resources that it waits for in that way. While any of them has a change, the engines read it only at apply.
func (g *Graph) DeferringResources() map[string][]string {
	deferring := map[string][]string{}
	// inherited has what the depends_on of a module's call, and of the calls above it, waits for.
	inherited := map[*scope][]string{}
	for _, mod := range g.tree.Modules {
		s := g.scopes[mod]
		if s.parent != nil {
			inherited[s] = slices.Concat(inherited[s.parent], g.managedBehind(g.dependsOn(s.begin)))
		}
		for _, r := range s.resources {
			if r.symbol.Kind != module.Data {
				continue
			}
			// An entry that names a managed resource stands for that alone, unless a condition makes everything count.
			own := slices.DeleteFunc(g.dependsOn(r.start), func(e edge) bool {
				return e.from.Kind == module.Managed && e.to == s.resources[e.from.Symbol].start
			})
			if len(r.config.Conditions()) > 0 {
				own = g.edges[r.start]
			}
			if all := slices.Concat(inherited[s], g.managedBehind(own)); len(all) > 0 {
				slices.Sort(all)
				deferring[r.address()] = slices.Compact(all)
			}
		}
	}
	return deferring
}

// dependsOn returns the edges that leave the node of a block for the entries of its depends_on.
func (g *Graph) dependsOn(from node) []edge {
	return slices.DeleteFunc(slices.Clone(g.edges[from]), func(e edge) bool {
		return e.from == nil || e.from.Argument != "depends_on"
	})
}

// managedBehind returns the addresses of the managed resources that some edges lead to, directly or not.
func (g *Graph) managedBehind(edges []edge) []string {
	if len(edges) == 0 {
		return nil
	}
	roots := make([]node, len(edges))
	for i, e := range edges {
		roots[i] = e.to
	}
	reached := reachDrawn(g.edges, roots...)
	var addresses []string
	for _, r := range g.managed {
		if reached[r.done] {
			addresses = append(addresses, r.address())
		}
	}
	return addresses
}

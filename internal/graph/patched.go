package graph

import (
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

package graph

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An Order is all that the depends_on of a module block orders. A fix that removes the depends_on, since it defers data
// sources, must keep this order in another way, such as a patch.
type Order struct {
	// After has patterns from the root module for the nearest managed resources that the entries lead to.
	After []string
	// HasResources is whether there is any managed resource in or below the module.
	HasResources bool
	// Readers are the managed resources outside the module that wait for those only through one of its outputs.
	Readers []Resource
}

// OrderOf returns what the depends_on of a module's call orders.
func (g *Graph) OrderOf(held *module.Module) Order {
	s := g.scopes[held]
	first := g.nearestManaged(targetsOf(g.dependsOn(s.begin)))
	order := Order{After: g.patternsFor(first), HasResources: s.to > s.from}

	// This is the graph in which the module's resources wait, and nothing else in it does.
	amended := slices.Clone(g.edges)
	amended[s.begin] = slices.DeleteFunc(slices.Clone(amended[s.begin]), func(e edge) bool {
		return e.from != nil && e.from.Argument == "depends_on"
	})
	wait := func(r *resource) {
		amended[r.start] = slices.Clip(amended[r.start])
		for _, earlier := range first {
			amended[r.start] = append(amended[r.start], edge{to: earlier.done})
		}
	}
	for _, r := range g.managed[s.from:s.to] {
		wait(r)
	}
	isBehind := reachDrawn(g.reversed(), s.begin)
	for _, step := range g.dependenciesFirst(g.managed) {
		// Readers come in this order so that one which waits for another needs nothing of its own.
		i, found := slices.BinarySearchFunc(g.managed, step.from, func(r *resource, n node) int {
			return int(r.start - n)
		})
		if !found || !isBehind[step.from] {
			continue
		}
		isBehind[step.from] = false
		reached := reachKept(amended, step.from)
		if slices.ContainsFunc(first, func(earlier *resource) bool { return !reached[earlier.done] }) {
			order.Readers = append(order.Readers, g.managed[i].block())
			wait(g.managed[i])
		}
	}
	return order
}

// nearestManaged returns the managed resources that some nodes lead to without passing another, in the graph's order.
func (g *Graph) nearestManaged(from []node) []*resource {
	isManagedStart := make(nodeSet, len(g.edges))
	for _, r := range g.managed {
		isManagedStart[r.start] = true
	}
	from = slices.DeleteFunc(from, func(n node) bool { return isManagedStart[n] })
	reached := reach(g.edges, from, func(e edge) bool { return !isManagedStart[e.to] })
	return slices.DeleteFunc(slices.Clone(g.managed), func(r *resource) bool { return !reached[r.done] })
}

// patternsFor names resources, which are in the graph's order. A module stands for them where it has no others.
func (g *Graph) patternsFor(resources []*resource) []string {
	var patterns []string
	within := spansOf(g, resources)
	for _, r := range resources {
		pattern := r.address()
		for s := r.scope; s.parent != nil && within(s).to-within(s).from == s.to-s.from; s = s.parent {
			pattern = s.module.Address
		}
		patterns = append(patterns, pattern)
	}
	return slices.Compact(patterns)
}

// deferringIn returns the nodes in and below a module that defer a data source if any resource upstream changes.
func (g *Graph) deferringIn(top *scope) []node {
	var nodes []node
	for _, r := range g.byAddress() {
		if r.symbol.Kind != addrs.Data || r.scope != top && top.childAbove(r.scope) == nil {
			continue
		}
		if len(r.config.Conditions()) > 0 {
			nodes = append(nodes, r.start)
		}
		nodes = append(nodes, targetsOf(g.dependsOn(r.start))...)
		for s := r.scope; s != top; s = s.parent {
			nodes = append(nodes, targetsOf(g.dependsOn(s.begin))...)
		}
	}
	return nodes
}

// NarrowestInputs returns few inputs of a module that together reach all its managed resources, without a cycle if
// they wait for what its depends_on names, and without deferring a data source. It returns nil if there are none such.
func (g *Graph) NarrowestInputs(held *module.Module) []string {
	s := g.scopes[held]
	resources := g.managed[s.from:s.to]
	unusable := reachDrawn(g.edges, append(targetsOf(g.dependsOn(s.begin)), g.deferringIn(s)...)...)
	picked, unreached := g.chooseInputs(s, resources, unusable)
	if len(unreached) > 0 {
		return nil
	}
	return namesOf(picked)
}

package graph

import (
	"math/big"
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

	// waitsOf has bit i set where a node waits for first[i], once the module's resources wait and nothing else in it does.
	waits, all := make([]*big.Int, len(g.edges)), new(big.Int)
	bits := map[node]int{}
	for i, r := range first {
		bits[r.done] = i
		all.SetBit(all, i, 1)
	}
	for _, r := range g.managed[s.from:s.to] {
		waits[r.start] = all
	}
	isBehind := reachDrawn(g.reversed(), s.begin)
	var waitsOf func(n node) *big.Int
	waitsOf = func(n node) *big.Int {
		if waits[n] != nil {
			return waits[n]
		}
		waits[n] = new(big.Int)
		if i, isFirst := bits[n]; isFirst {
			waits[n].SetBit(waits[n], i, 1)
		}
		for _, e := range g.edges[n] {
			if isRemoved := n == s.begin && e.from != nil && e.from.Argument == "depends_on"; e.caveat == kept && !isRemoved {
				waits[n].Or(waits[n], waitsOf(e.to))
			}
		}
		if isBehind[n] && waits[n].Cmp(all) != 0 {
			// A reader will be made to wait, so one that waits for it needs nothing of its own.
			if i, isStart := slices.BinarySearchFunc(g.managed, n, func(r *resource, n node) int { return int(r.start - n) }); isStart {
				order.Readers, waits[n] = append(order.Readers, g.managed[i].block()), all
			}
		}
		return waits[n]
	}
	for _, r := range g.managed {
		if isBehind[r.start] {
			waitsOf(r.start)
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

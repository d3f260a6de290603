package graph

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Wait is one reference, by which something waits for something else.
type Wait struct {
	module.Reference

	// Address is that of what waits, and Module is the one whose files have the reference.
	Address string
	Module  *module.Module
	// HoldsModule is set for the count, for_each or depends_on of a module block, which all in that module waits for.
	HoldsModule bool
	// ReadsWholeModule is set for a reference that is no depends_on, and still waits for all in a module.
	ReadsWholeModule bool
	// InOwnCondition is set for a reference to a resource in one of its own conditions, which is a cycle by itself.
	InOwnCondition bool
}

// mostCycleStarts bounds the searches for the shortest cycle in one tangle, each of which can cover all of it.
const mostCycleStarts = 100

// Cycles returns the shortest cycle of each group of things that wait for each other, for which the engines refuse to
// plan. Each step waits for the next, and the last for the first.
func (g *Graph) Cycles() [][]Wait {
	cycles := g.selfReferences()
	tangles := g.tangles()
	if len(tangles) == 0 {
		return cycles
	}
	owners := g.owners()
	for _, tangle := range tangles {
		var shortest []Wait
		for _, start := range tangle[:min(len(tangle), mostCycleStarts)] {
			var cycle []Wait
			from := start
			for _, e := range g.shortestPathOver(start, start, isCertain) {
				if e.from != nil {
					cycle = append(cycle, owners[from].waitsBy(e.from))
				}
				from = e.to
			}
			if shortest == nil || len(cycle) < len(shortest) {
				shortest = cycle
			}
		}
		cycles = append(cycles, shortest)
	}
	return cycles
}

// isCertain leaves out the edges that only one of the engines has.
func isCertain(e edge) bool { return e.caveat != ambiguousProvider }

// tangles returns the strongly connected components that have a cycle, by Kosaraju's two passes.
func (g *Graph) tangles() [][]node {
	seen := make(nodeSet, len(g.edges))
	var visit func(edges [][]edge, n node, order []node) []node
	visit = func(edges [][]edge, n node, order []node) []node {
		if seen[n] {
			return order
		}
		seen[n] = true
		for _, e := range edges[n] {
			if isCertain(e) {
				order = visit(edges, e.to, order)
			}
		}
		return append(order, n)
	}
	var finished []node
	for n := range g.edges {
		finished = visit(g.edges, node(n), finished)
	}

	clear(seen)
	var tangles [][]node
	for _, n := range slices.Backward(finished) {
		if component := visit(g.reversed(), n, nil); len(component) > 1 {
			slices.Sort(component)
			tangles = append(tangles, component)
		}
	}
	return tangles
}

// selfReferences returns the local values that refer to themselves, and the resources whose conditions do. The graph has
// no edge for that, since a resource may refer to itself elsewhere, and in its arguments while it has no instance.
func (g *Graph) selfReferences() [][]Wait {
	var cycles [][]Wait
	checked := map[*module.Config]bool{}
	for _, mod := range g.tree.Modules {
		if checked[mod.Config] {
			continue
		}
		checked[mod.Config] = true
		add := func(symbol addrs.Symbol, references []module.Reference) {
			if i := slices.IndexFunc(references, func(r module.Reference) bool { return r.Symbol == symbol }); i >= 0 {
				cycles = append(cycles, []Wait{{
					Reference: references[i], Address: mod.AddressOf(symbol), Module: mod,
					InOwnCondition: symbol.Kind != addrs.LocalValue,
				}})
			}
		}
		for name, local := range mod.Config.Locals {
			add(addrs.Symbol{Kind: addrs.LocalValue, Name: name}, local.References)
		}
		for symbol, resource := range mod.Config.Resources {
			for _, condition := range resource.Conditions() {
				add(symbol, condition.Test.References)
				if condition.Message != nil {
					add(symbol, condition.Message.References)
				}
			}
		}
	}
	return cycles
}

// An owner is what a node stands for.
type owner struct {
	name  string
	scope *scope
	// input is set for a variable, whose module block has references too. begins is set for the start of a module.
	input  *module.Argument
	begins bool
}

func (g *Graph) owners() map[node]owner {
	owners := map[node]owner{}
	for _, s := range g.scopes {
		owners[s.begin] = owner{scope: s, begins: true}
		named := map[string]map[string]node{
			"var.": s.inputs, "local.": s.locals, "output.": s.outputs, "check.": s.checks,
		}
		for prefix, nodes := range named {
			for name, n := range nodes {
				found := owner{name: prefix + name, scope: s}
				if prefix == "var." && s.parent != nil {
					found.input = s.module.Call.Inputs[name]
				}
				owners[n] = found
			}
		}
		for _, r := range s.resources {
			owners[r.start] = owner{name: r.symbol.String(), scope: s}
		}
		for _, provider := range s.providers {
			owners[provider.node] = owner{name: "provider." + provider.name.Local, scope: s}
		}
	}
	return owners
}

func (o owner) waitsBy(reference *module.Reference) Wait {
	wait := Wait{
		Reference: *reference, Address: o.scope.prefix() + o.name, Module: o.scope.module, HoldsModule: o.begins,
	}
	wait.ReadsWholeModule = reference.Kind == addrs.ModuleCall && reference.Output == "" &&
		reference.Argument != "depends_on"
	if o.begins {
		wait.Address = o.scope.module.Address
	}
	isSame := func(other module.Reference) bool {
		return other.Range == reference.Range && other.Symbol == reference.Symbol
	}
	if o.begins || o.input != nil && slices.ContainsFunc(o.input.References, isSame) {
		wait.Module = o.scope.parent.module
	}
	return wait
}

package graph

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// HoldOnModule returns the depends_on of a module's call, which holds every data source in and below the module, with
// every managed resource upstream of it. It returns nil if there is none.
func (g *Graph) HoldOnModule(mod *module.Module) *eval.Hold {
	if mod.Parent == nil {
		return nil
	}
	resources := g.managedBehind(g.dependsOn(g.scopes[mod].begin))
	if len(resources) == 0 {
		return nil
	}
	return &eval.Hold{Range: mod.Call.RangeOf("depends_on"), Module: mod.Parent, Held: mod, Resources: resources}
}

// HoldsOnData returns the lines of a data source's own block that hold it.
func (g *Graph) HoldsOnData(mod *module.Module, symbol addrs.Symbol) []*eval.Hold {
	s := g.scopes[mod]
	r := s.resources[symbol]
	var holds []*eval.Hold
	for _, reference := range r.config.References {
		// A direct reference, such as aws_vpc.this.id, defers the data source when that very resource changes, and not
		// when one upstream of it does. A reference through a local value or a variable defers it only by being unknown.
		if named := s.resources[reference.Symbol]; named != nil && reference.Kind == addrs.Managed &&
			!g.ignores(&reference) {
			holds = append(holds, &eval.Hold{Range: reference.Range, Module: mod, Resources: []Resource{named.block()}})
		}
	}
	others := slices.DeleteFunc(g.dependsOn(r.start), func(e edge) bool { return s.resources[e.from.Symbol] != nil })
	if resources := g.managedBehind(others); len(resources) > 0 {
		holds = append(holds, &eval.Hold{Range: r.config.RangeOf("depends_on"), Module: mod, Resources: resources})
	}

	conditions := r.config.Conditions()
	if len(conditions) == 0 {
		return holds
	}
	// With a precondition or a postcondition, a change to any resource upstream defers the data source. What the module
	// blocks above it wait for is left out here, since HoldOnModule reports that.
	resources := g.managedBehind(g.edges[r.start])
	for above := mod; above != nil; above = above.Parent {
		if hold := g.HoldOnModule(above); hold != nil {
			resources = slices.DeleteFunc(resources, func(one Resource) bool {
				return slices.Contains(hold.Resources, one)
			})
		}
	}
	if len(resources) > 0 {
		holds = append(holds, &eval.Hold{Range: conditions[0].Test.Range, Module: mod, Resources: resources})
	}
	return holds
}

// ignores reports whether the engine defers nothing for a reference: OpenTofu does not for depends_on = [x.y[0]].
func (g *Graph) ignores(reference *module.Reference) bool {
	return g.traits.ignoresKeyedEntries && reference.Argument == "depends_on" && reference.Keyed &&
		reference.Kind == addrs.Managed
}

// dependsOn returns the edges that leave the node of a block for the entries of its depends_on.
func (g *Graph) dependsOn(from node) []edge {
	return slices.DeleteFunc(slices.Clone(g.edges[from]), func(e edge) bool {
		return e.from == nil || e.from.Argument != "depends_on" || g.ignores(e.from)
	})
}

// managedBehind returns the managed resources that some edges lead to, directly or not.
func (g *Graph) managedBehind(edges []edge) []Resource {
	if len(edges) == 0 {
		return nil
	}
	reached := reachDrawn(g.edges, targetsOf(edges)...)
	return lists.Map(lists.Filter(g.managed, func(r *resource) bool { return reached[r.done] }), (*resource).block)
}

func targetsOf(edges []edge) []node {
	return lists.Map(edges, func(e edge) node { return e.to })
}

func (r *resource) block() Resource { return Resource{Module: r.scope.module, Symbol: r.symbol} }

// DeferringResources maps each data source that is held to the sorted addresses of the resources that hold it.
func (g *Graph) DeferringResources() map[string][]string {
	deferring := map[string][]string{}
	inherited := map[*module.Module][]*eval.Hold{}
	for _, mod := range g.tree.Modules {
		inherited[mod] = slices.Clip(inherited[mod.Parent])
		if hold := g.HoldOnModule(mod); hold != nil {
			inherited[mod] = append(inherited[mod], hold)
		}
		for _, symbol := range mod.Config.Symbols(addrs.Data) {
			var addresses []string
			for _, hold := range slices.Concat(inherited[mod], g.HoldsOnData(mod, symbol)) {
				for _, resource := range hold.Resources {
					addresses = append(addresses, resource.Address())
				}
			}
			if slices.Sort(addresses); len(addresses) > 0 {
				deferring[mod.AddressOf(symbol)] = slices.Compact(addresses)
			}
		}
	}
	return deferring
}

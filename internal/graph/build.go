package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// declare makes the nodes of a module and of those below it.
func (g *Graph) declare(mod *module.Module, parent *scope) *scope {
	config := mod.Config
	s := &scope{
		module: mod, parent: parent, children: map[string]*scope{},
		begin: g.newNode(), end: g.newNode(), whole: g.newNode(),
		inputs: nodesFor(g, config.Variables), locals: nodesFor(g, config.Locals), outputs: nodesFor(g, config.Outputs),
		checks:    nodesFor(g, config.Checks),
		resources: make(map[addrs.Symbol]*resource, len(config.Resources)),
		repeated:  parent != nil && (parent.repeated || mod.Call.Repetition == module.Many),
		from:      len(g.managed),
	}
	g.scopes[mod] = s
	g.declareProviders(s)

	for _, symbol := range sortedSymbols(config.Resources) {
		r := &resource{
			symbol: symbol, config: config.Resources[symbol], scope: s, start: g.newNode(), done: g.newNode(),
		}
		s.resources[symbol] = r
		if symbol.Kind == addrs.Managed {
			g.managed = append(g.managed, r)
		}
	}
	for _, child := range mod.Children {
		s.children[child.Call.Name] = g.declare(child, s)
	}
	s.to = len(g.managed)
	return s
}

func nodesFor[T any](g *Graph, declared map[string]T) map[string]node {
	nodes := make(map[string]node, len(declared))
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		nodes[name] = g.newNode()
	}
	return nodes
}

func sortedSymbols[T any](declared map[addrs.Symbol]T) []addrs.Symbol {
	return slices.SortedFunc(maps.Keys(declared), func(a, b addrs.Symbol) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
}

// connect adds the edges that leave the nodes of one module.
func (g *Graph) connect(s *scope) {
	config, call := s.module.Config, s.module.Call
	// An apply has no node for what nothing refers to, and the end of a module does not count as referring.
	member := func(n node, references []module.Reference) {
		g.link(n, edge{to: s.begin})
		g.link(s.end, edge{to: n, caveat: throughModuleEnd})
		g.refer(n, s, references, kept)
	}

	g.link(s.whole, edge{to: s.end})
	g.link(s.end, edge{to: s.begin, caveat: throughModuleEnd})
	if call != nil {
		g.link(s.begin, edge{to: s.parent.begin})
		g.link(s.parent.end, edge{to: s.end})
		g.refer(s.begin, s.parent, call.References, kept)
		for name, input := range call.Inputs {
			if n, declared := s.inputs[name]; declared {
				g.refer(n, s.parent, input.References, kept)
			}
		}
	}
	for name, n := range s.inputs {
		member(n, config.Variables[name].References)
	}
	for name, n := range s.locals {
		member(n, config.Locals[name].References)
	}
	for name, n := range s.outputs {
		member(n, config.Outputs[name].References)
		g.link(s.whole, edge{to: n})
	}
	for name, n := range s.checks {
		member(n, config.Checks[name].References)
	}
	for _, r := range s.resources {
		member(r.start, r.config.References)
		g.link(s.end, edge{to: r.done})
		if provider, configured := s.provider(r.config.Provider); configured {
			g.link(r.start, provider)
		}
	}
	for _, provider := range s.providers {
		g.refer(provider.node, s, provider.config.References, providerThroughResource)
	}

	// Maps gave these in any order, and the path that a message explains must be the same on every run.
	for _, n := range []node{s.end, s.whole} {
		slices.SortFunc(g.edges[n], func(a, b edge) int { return cmp.Compare(a.to, b.to) })
	}
}

// refer adds the edges for references in a scope. passing is the caveat on going on past a resource from this node.
// A reference to nothing gets no edge: the engine has refused it already, or it is no reference after all.
func (g *Graph) refer(from node, s *scope, references []module.Reference, passing caveat) {
	for i := range references {
		reference := &references[i]
		if r, declared := s.resources[reference.Symbol]; declared && r.start != from {
			g.referToResource(from, r, reference, passing)
		} else if to, declared := s.value(reference); declared && to != from {
			g.link(from, edge{to: to, from: reference})
		} else if child := s.children[reference.Name]; !declared && child != nil &&
			reference.Kind == addrs.ModuleCall {
			// The engines take an output that does not exist for the end of its module.
			g.link(from, edge{to: child.end, caveat: throughModuleEnd, from: reference})
		}
	}
}

func (s *scope) value(reference *module.Reference) (n node, declared bool) {
	switch child := s.children[reference.Name]; {
	case reference.Kind == addrs.InputValue:
		n, declared = s.inputs[reference.Name]
	case reference.Kind == addrs.LocalValue:
		n, declared = s.locals[reference.Name]
	case reference.Kind != addrs.ModuleCall || child == nil:
	case reference.Output == "":
		n, declared = child.whole, true
	default:
		n, declared = child.outputs[reference.Output]
	}
	return n, declared
}

func (g *Graph) referToResource(from node, r *resource, reference *module.Reference, passing caveat) {
	done := edge{to: r.done, from: reference}
	if reference.Keyed && r.config.Repetition == module.Many {
		done.caveat = oneInstance
	}
	g.link(from, done)

	switch {
	case g.traits.dropsUnchanged:
		passing = throughResource
	case r.symbol.Kind == addrs.Ephemeral:
		passing = throughEphemeral
	case reference.Keyed && r.config.Repetition != module.Single && r.scope.repeated && !g.traits.keepsKeyed:
		passing = keyInRepeatedModule
	}
	g.link(from, edge{to: r.start, caveat: passing, from: reference})
}

// Package graph works out what waits for what in a tree of modules, and how to make one resource wait for another.
//
// The engines have two graphs. The one for a plan, which terraform graph draws, has a node for each block. The one for
// an apply has only the instances that change and what those need, so it can lack a path that the first has.
// This package builds the first, and marks with a caveat each edge that some apply on some engine does not keep.
package graph

import (
	"strings"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A node is an index into a Graph's edges.
type node int32

// An edge leads to what a node waits for.
type edge struct {
	to     node
	caveat caveat
	// from is the reference that made the edge, if one did.
	from *module.Reference
}

// A resource is two nodes, since waiting for a resource and waiting for what it waits for are kept apart.
type resource struct {
	symbol addrs.Symbol
	config *module.Resource
	scope  *scope
	// start waits for all that the block refers to. done waits for nothing: to reach it is to wait for every instance.
	start, done node
}

func (r *resource) address() string { return r.scope.prefix() + r.symbol.String() }

// A scope is the nodes of one module.
type scope struct {
	module   *module.Module
	parent   *scope
	children map[string]*scope
	// Everything in the module waits for begin, which has the edges of the module block's depends_on. end waits for
	// everything in the module. whole is what a reference to module.x without an output leads to.
	begin, end, whole               node
	inputs, locals, outputs, checks map[string]node
	resources                       map[addrs.Symbol]*resource
	providers                       []providerConfig
	// repeated is whether the module, or one above it, can have several instances.
	repeated bool
	// The managed resources in and below the module are Graph.managed[from:to].
	from, to int
}

func (s *scope) prefix() string {
	if s.parent == nil {
		return ""
	}
	return s.module.Address + "."
}

func (s *scope) name() string { return s.module.Name() }

// relativeAddress is that of a resource in or below the module, as a pattern there spells it.
func (s *scope) relativeAddress(r *resource) string {
	return strings.TrimPrefix(r.address(), s.prefix())
}

// A Graph does not change once it is built, so it is safe for concurrent use.
type Graph struct {
	tree   *module.Tree
	traits Traits
	scopes map[*module.Module]*scope
	// managed is in the order of the tree's modules, and by name within each.
	managed []*resource
	edges   [][]edge

	// These are worked out when they are first needed.
	reversed  func() [][]edge
	byAddress func() map[string]*resource
}

// New builds the graph of a tree.
func New(tree *module.Tree, traits Traits) *Graph {
	g := &Graph{tree: tree, traits: traits, scopes: make(map[*module.Module]*scope, len(tree.Modules))}
	g.declare(tree.Root, nil)
	for _, mod := range tree.Modules {
		g.connect(g.scopes[mod])
	}
	g.reversed = sync.OnceValue(func() [][]edge { return reverse(g.edges) })
	g.byAddress = sync.OnceValue(func() map[string]*resource {
		resources := make(map[string]*resource, len(g.managed))
		for _, s := range g.scopes {
			for _, r := range s.resources {
				resources[r.address()] = r
			}
		}
		return resources
	})
	return g
}

func (g *Graph) newNode() node {
	g.edges = append(g.edges, nil)
	return node(len(g.edges) - 1)
}

func (g *Graph) link(from node, to edge) { g.edges[from] = append(g.edges[from], to) }

func reverse(edges [][]edge) [][]edge {
	reversed := make([][]edge, len(edges))
	for from, leaving := range edges {
		for _, e := range leaving {
			reversed[e.to] = append(reversed[e.to], edge{to: node(from), caveat: e.caveat})
		}
	}
	return reversed
}

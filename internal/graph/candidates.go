package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A candidate is one end of an edge that could close a gap: an output to wait for, or an input to block.
type candidate struct {
	// name is an address in the outer module, such as module.network.nat_id, or the name of an input.
	name string
	// nodes are what the edge would lead to or from.
	nodes []node
	// An input blocks some resources, and an output comes after some. covers has those that the rule is about, and
	// others has the rest, which the edge would order without need.
	covers, others []*resource
}

// measure returns the candidate for one node, given the resources of its side of the gap, in the graph's order.
func (g *Graph) measure(name string, n node, side []*resource, involves func(*resource) bool) candidate {
	others, covers := separate(lists.Filter(g.managed, involves), side)
	return candidate{name, []node{n}, covers, others}
}

// choose takes the candidate that covers most of a side, and of equals the one with the fewest others. If resources are
// left, it goes on down that ranking. It also returns those that no candidate covers.
func choose(candidates []candidate, side []*resource) (chosen []candidate, left []*resource) {
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(len(b.covers)-len(a.covers), len(a.others)-len(b.others))
	})
	for _, c := range candidates {
		if rest, covered := separate(side, c.covers); len(covered) > 0 {
			chosen, side = append(chosen, c), rest
		}
	}
	return chosen, side
}

// chooseInputs returns inputs of a module that block the resources in then, and the resources that no input blocks.
func (g *Graph) chooseInputs(callee *scope, then []*resource, unusable nodeSet) ([]candidate, []*resource) {
	// Of equally good inputs, one that the module block sets already is the smaller edit.
	var set, unset []candidate
	for _, name := range slices.Sorted(maps.Keys(callee.inputs)) {
		if n := callee.inputs[name]; !unusable[n] {
			blocked := reachKept(g.reversed(), n)
			input := g.measure(name, n, then, func(r *resource) bool { return blocked[r.start] })
			if callee.module.Call.Inputs[name] != nil {
				set = append(set, input)
			} else {
				unset = append(unset, input)
			}
		}
	}
	return choose(append(set, unset...), then)
}

// sources is what an edit in the outer module refers to in order to come after the first side of a gap.
type sources struct {
	chosen []candidate
	// needsKey is set if one is an output of a module with count or for_each. Without an instance key, only depends_on
	// can name such an output.
	needsKey bool
	// noOutput has the resources that no output comes after, so that their whole module is chosen. For those in cyclic,
	// even that would close a cycle.
	noOutput, cyclic []*resource
}

// chooseSources passes over the nodes in behind, which wait for the other side. inExpression says that the sources must
// be valid in an expression, and not only in depends_on.
func (g *Graph) chooseSources(found gap, behind nodeSet, inExpression bool) (result sources) {
	for rest := found.first; len(rest) > 0; {
		r, child := rest[0], found.outer.childAbove(rest[0].scope)
		if child == nil {
			result.chosen = append(result.chosen, candidate{name: r.symbol.String(), nodes: []node{r.start, r.done}})
			rest = rest[1:]
			continue
		}
		var inChild []*resource
		rest, inChild = separate(rest, g.managed[child.from:child.to])
		address, isRepeated := "module."+child.module.Call.Name, child.module.Call.Repetition != module.Single
		var outputs []candidate
		for _, name := range slices.Sorted(maps.Keys(child.outputs)) {
			if n := child.outputs[name]; !behind[n] {
				waits := reachKept(g.edges, n)
				outputs = append(outputs, g.measure(address+"."+name, n, inChild, func(r *resource) bool { return waits[r.done] }))
			}
		}
		switch chosen, left := choose(outputs, inChild); {
		case len(left) == 0 && (!inExpression || !isRepeated):
			result.chosen, result.needsKey = append(result.chosen, chosen...), result.needsKey || isRepeated
		case behind[child.whole]:
			result.cyclic = append(result.cyclic, inChild...)
		default:
			result.noOutput = append(result.noOutput, left...)
			result.chosen = append(result.chosen, candidate{name: address, nodes: []node{child.whole}})
		}
	}
	return result
}

// childAbove returns the child that a module is, or is below. It returns nil for the module itself.
func (s *scope) childAbove(below *scope) *scope {
	for below != nil && below.parent != s {
		below = below.parent
	}
	return below
}

func namesOf(candidates []candidate) []string {
	return lists.Map(candidates, func(c candidate) string { return c.name })
}

func nodesOf(candidates []candidate) (nodes []node) {
	for _, c := range candidates {
		nodes = append(nodes, c.nodes...)
	}
	return nodes
}

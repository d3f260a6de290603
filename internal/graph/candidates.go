package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A candidate is one end of an edge that could close a gap: something to wait for, or an input to block.
type candidate struct {
	// name is an address in the outer module, or the name of an input.
	name string
	// nodes are what the edge would lead to or from.
	nodes []node
	// covers is the resources of its side of the gap that it stands for, and others is the rest that it involves.
	covers, others []*resource
}

// measure fills in covers and others, given whether the candidate involves a resource.
func (g *Graph) measure(c candidate, side []*resource, involves func(*resource) bool) candidate {
	for _, r := range side {
		if involves(r) {
			c.covers = append(c.covers, r)
		}
	}
	for _, r := range g.managed {
		if _, covered := slices.BinarySearchFunc(c.covers, r, byOrder); involves(r) && !covered {
			c.others = append(c.others, r)
		}
	}
	return c
}

func narrowestFirst(candidates []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(len(a.others), len(b.others)) })
}

// cover picks few candidates that together cover a side, the earliest of equals, and returns what none covers.
func cover(candidates []candidate, side []*resource) (picked []candidate, uncovered []*resource) {
	open := make(map[*resource]bool, len(side))
	for _, r := range side {
		open[r] = true
	}
	for {
		best, most := candidate{}, 0
		for _, c := range candidates {
			gain := 0
			for _, r := range c.covers {
				if open[r] {
					gain++
				}
			}
			if gain > most {
				best, most = c, gain
			}
		}
		if most == 0 {
			return picked, slices.SortedFunc(maps.Keys(open), byOrder)
		}
		picked = append(picked, best)
		for _, r := range best.covers {
			delete(open, r)
		}
	}
}

// sources is what an edit in the outer module can refer to in order to come after a gap's first side.
type sources struct {
	// outputs is all that would serve, narrowest first in each module.
	outputs []candidate
	picked  []candidate
	// noOutput is the resources that it takes a whole module to wait for. For those in cyclic, even that would close a
	// cycle.
	noOutput, cyclic []*resource
}

// findSources passes over what is in behind, which waits for the other side. A source that is to be
// evaluated, and not just named in depends_on, can be no output of a module that needs an instance key.
func (g *Graph) findSources(found gap, behind nodeSet, evaluated bool) sources {
	var result sources
	for rest := found.first; len(rest) > 0; {
		child := found.outer.childAbove(rest[0].scope)
		if child == nil {
			result.picked = append(result.picked, candidate{
				name: rest[0].symbol.String(), nodes: []node{rest[0].start, rest[0].done},
			})
			rest = rest[1:]
			continue
		}
		count := 1
		for count < len(rest) && found.outer.childAbove(rest[count].scope) == child {
			count++
		}
		g.addModuleSources(&result, child, rest[:count], behind, evaluated)
		rest = rest[count:]
	}
	return result
}

func (g *Graph) addModuleSources(result *sources, child *scope, first []*resource, behind nodeSet, evaluated bool) {
	address := "module." + child.module.Call.Name
	var outputs []candidate
	for _, name := range slices.Sorted(maps.Keys(child.outputs)) {
		if n := child.outputs[name]; !behind[n] {
			waits := reachKept(g.edges, n)
			output := g.measure(candidate{name: address + "." + name, nodes: []node{n}}, first, func(r *resource) bool {
				return waits[r.done]
			})
			if len(output.covers) > 0 {
				outputs = append(outputs, output)
			}
		}
	}
	narrowestFirst(outputs)
	result.outputs = append(result.outputs, outputs...)

	picked, uncovered := cover(outputs, first)
	if len(uncovered) == 0 && (!evaluated || child.module.Call.Repetition == module.Single) {
		result.picked = append(result.picked, picked...)
		return
	}
	if behind[child.whole] {
		result.cyclic = append(result.cyclic, first...)
		return
	}
	result.noOutput = append(result.noOutput, uncovered...)
	result.picked = append(result.picked, candidate{name: address, nodes: []node{child.whole}})
}

// childAbove returns the child that a module is, or is below. It returns nil for the module itself.
func (s *scope) childAbove(below *scope) *scope {
	for below != nil && below.parent != s {
		below = below.parent
	}
	return below
}

// findInputs returns the callee's inputs that reach any of then, narrowest first. It passes over those in ahead.
func (g *Graph) findInputs(callee *scope, then []*resource, ahead nodeSet) []candidate {
	// Of equally narrow inputs, one that the module block sets already is the smaller edit.
	var set, unset []candidate
	for _, name := range slices.Sorted(maps.Keys(callee.inputs)) {
		n := callee.inputs[name]
		if ahead[n] {
			continue
		}
		blocked := reachKept(g.reversed(), n)
		input := g.measure(candidate{name: name, nodes: []node{n}}, then, func(r *resource) bool {
			return blocked[r.start]
		})
		switch {
		case len(input.covers) == 0:
		case callee.module.Call.Inputs[name] != nil:
			set = append(set, input)
		default:
			unset = append(unset, input)
		}
	}
	inputs := append(set, unset...)
	narrowestFirst(inputs)
	return inputs
}

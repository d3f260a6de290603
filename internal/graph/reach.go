package graph

import "slices"

// A nodeSet has an entry for each node of a graph.
type nodeSet []bool

// reachKept returns the roots and all that is reached from them over edges without a caveat.
func reachKept(edges [][]edge, roots ...node) nodeSet {
	return reach(edges, roots, func(e edge) bool { return e.caveat == kept })
}

// reachDrawn is reachKept over all edges, any of which can close a cycle.
func reachDrawn(edges [][]edge, roots ...node) nodeSet {
	return reach(edges, roots, func(edge) bool { return true })
}

func reach(edges [][]edge, roots []node, follow func(edge) bool) nodeSet {
	reached := make(nodeSet, len(edges))
	for pending := slices.Clone(roots); len(pending) > 0; {
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if reached[n] {
			continue
		}
		reached[n] = true
		for _, e := range edges[n] {
			if follow(e) && !reached[e.to] {
				pending = append(pending, e.to)
			}
		}
	}
	return reached
}

// weakLink returns the first edge with a caveat on a shortest path between two nodes, if there is such a path.
func (g *Graph) weakLink(from, to node) (weak edge, found bool) {
	for _, e := range g.shortestPath(from, to) {
		if e.caveat != kept {
			return e, true
		}
	}
	return edge{}, false
}

// shortestPath returns a path of at least one edge, over all edges, or nil.
func (g *Graph) shortestPath(from, to node) []edge {
	return g.shortestPathOver(from, to, func(edge) bool { return true })
}

func (g *Graph) shortestPathOver(from, to node, follow func(edge) bool) []edge {
	type arrival struct {
		previous node
		by       edge
	}
	arrivals := map[node]arrival{}
	for pending := []node{from}; len(pending) > 0; pending = pending[1:] {
		for _, e := range g.edges[pending[0]] {
			if _, seen := arrivals[e.to]; !seen && follow(e) {
				arrivals[e.to], pending = arrival{pending[0], e}, append(pending, e.to)
			}
		}
	}
	last, reached := arrivals[to]
	if !reached {
		return nil
	}
	path := []edge{last.by}
	for last.previous != from {
		last = arrivals[last.previous]
		path = append(path, last.by)
	}
	slices.Reverse(path)
	return path
}

// batchSize is how many resources one pass over the graph asks about: one for each bit of a mask.
const batchSize = 64

// eachBatch tells which of first each of then waits for. In a call of visit, bit i of waits[r.start] is for
// first[offset+i].
func (g *Graph) eachBatch(first, then []*resource, visit func(offset int, waits []uint64)) {
	order := g.dependenciesFirst(then)
	waits := make([]uint64, len(g.edges))
	for offset := 0; offset < len(first); offset += batchSize {
		clear(waits)
		for i, r := range first[offset:min(offset+batchSize, len(first))] {
			waits[r.done] = 1 << i
		}
		for _, step := range order {
			waits[step.from] |= waits[step.to]
		}
		visit(offset, waits)
	}
}

type step struct{ from, to node }

// dependenciesFirst returns the kept edges that are reached from some resources, each after all that leave its target.
// In a cycle, which the engines refuse, that cannot hold, and a pass then finds fewer paths than there are.
func (g *Graph) dependenciesFirst(roots []*resource) []step {
	var order []step
	seen := make(nodeSet, len(g.edges))
	var visit func(n node)
	visit = func(n node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, e := range g.edges[n] {
			if e.caveat == kept {
				visit(e.to)
				order = append(order, step{n, e.to})
			}
		}
	}
	for _, r := range roots {
		visit(r.start)
	}
	return order
}

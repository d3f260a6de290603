package graph

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// A Rule says that every resource that Then matches waits for every one that First matches.
type Rule struct {
	// Dir is the path.module of the module that the patterns are relative to, or empty for the root.
	// Where that folder is called more than once, the rule must hold in each call.
	Dir         string
	First, Then []string
}

// A Proof is what became of a rule. It holds if there are no failures.
type Proof struct {
	// First and Then are the full addresses of what was matched, sorted.
	First, Then []string
	Failures    diag.Diagnostics
}

// Advice takes many walks over the graph, and nobody reads more of it than this.
const mostAdvice = 10

// Prove checks a rule. The error is for a Dir that is no module's.
func (g *Graph) Prove(rule Rule) (Proof, error) {
	advice := &adviser{Graph: g}
	bases, err := g.tree.Find(rule.Dir)
	if err != nil {
		return Proof{}, err
	}
	proof := Proof{First: []string{}, Then: []string{}}
	for _, module := range bases {
		base := g.scopes[module]
		first, unmatchedFirst := g.match(base, "first", rule.First)
		then, unmatchedThen := g.match(base, "then", rule.Then)
		proof.First, proof.Then = append(proof.First, addressesOf(first)...), append(proof.Then, addressesOf(then)...)
		proof.Failures = append(append(proof.Failures, unmatchedFirst...), unmatchedThen...)

		then, both := separate(then, first)
		if len(both) > 0 {
			proof.Failures = append(proof.Failures,
				diag.FromText(CodeOverlap, diag.Error, describeOverlap(both)).OnPath(cty.GetAttrPath("then")))
		}
		for _, found := range g.gaps(first, then) {
			proof.Failures = append(proof.Failures,
				diag.FromText(CodeMissingOrder, diag.Error, advice.describe(base, found)).
					OnPath(cty.GetAttrPath("then")).About(found.unordered[0].address()))
		}
	}
	slices.Sort(proof.First)
	slices.Sort(proof.Then)
	return proof, nil
}

func addressesOf(resources []*resource) []string { return lists.Map(resources, (*resource).address) }

// byOrder compares as Graph.managed is sorted.
func byOrder(a, b *resource) int { return cmp.Compare(a.start, b.start) }

// separate splits resources into those that a sorted list lacks and those that it has.
func separate(resources, sorted []*resource) (outside, inside []*resource) {
	for _, r := range resources {
		if _, found := slices.BinarySearchFunc(sorted, r, byOrder); found {
			inside = append(inside, r)
		} else {
			outside = append(outside, r)
		}
	}
	return outside, inside
}

// A site is where one edit can close a gap. If module.app.t.x must wait for module.net.t.y, then outer is the root
// module and callee is module.app, so the edit is to the block module "app".
type site struct {
	// outer is the nearest module that holds both sides.
	outer *scope
	// callee is the outer module's child that the waiting side is in, or nil if it is in the outer module itself.
	callee *scope
}

// A gap is all the resources that fail to wait and that share a site. Each gap is one failure, with one piece of advice.
type gap struct {
	site
	unordered []unorderedResource
	// first is all that any of unordered does not wait for.
	first []*resource
}

// An unorderedResource is a resource that can start too soon.
type unorderedResource struct {
	*resource
	// count is how many resources it fails to wait for, and missed is the first of them.
	missed *resource
	count  int
}

// gaps takes resources in the graph's order, in which those of a module and its children lie side by side.
func (g *Graph) gaps(first, then []*resource) []gap {
	type tally struct {
		unordered map[*resource]*unorderedResource
		// missed has a mask for each batch.
		missed []uint64
	}
	tallies, within := map[site]*tally{}, spansOf(g, first)

	g.eachBatch(first, then, func(offset int, waits []uint64) {
		all := span{0, len(first)}.mask(offset)
		for _, r := range then {
			left := all &^ waits[r.start]
			for at := (site{outer: r.scope}); left != 0; at = (site{at.outer.parent, at.outer}) {
				missed := left & within(at.outer).mask(offset)
				if missed == 0 {
					continue
				}
				left &^= missed
				t := tallies[at]
				if t == nil {
					t = &tally{map[*resource]*unorderedResource{}, make([]uint64, len(first)/batchSize+1)}
					tallies[at] = t
				}
				if t.unordered[r] == nil {
					t.unordered[r] = &unorderedResource{resource: r, missed: first[offset+bits.TrailingZeros64(missed)]}
				}
				t.unordered[r].count += bits.OnesCount64(missed)
				t.missed[offset/batchSize] |= missed
			}
		}
	})

	var gaps []gap
	for at, t := range tallies {
		found := gap{site: at}
		for _, r := range slices.SortedFunc(maps.Keys(t.unordered), byOrder) {
			found.unordered = append(found.unordered, *t.unordered[r])
		}
		for batch, missed := range t.missed {
			for ; missed != 0; missed &= missed - 1 {
				found.first = append(found.first, first[batch*batchSize+bits.TrailingZeros64(missed)])
			}
		}
		gaps = append(gaps, found)
	}
	slices.SortFunc(gaps, func(a, b gap) int {
		return cmp.Or(byOrder(a.unordered[0].resource, b.unordered[0].resource),
			cmp.Compare(a.outer.begin, b.outer.begin))
	})
	return gaps
}

// A span is a range of indices.
type span struct{ from, to int }

// mask has a bit for each index of the span that is in the batch at offset.
func (s span) mask(offset int) uint64 {
	below := func(index int) uint64 { return 1<<max(index-offset, 0) - 1 }
	return below(s.to) &^ below(s.from)
}

// spansOf returns a function that tells which of some resources are in or below a module.
func spansOf(g *Graph, sorted []*resource) func(*scope) span {
	before := make([]int, len(g.managed)+1)
	for i, r := range g.managed {
		if before[i+1] = before[i]; before[i] < len(sorted) && sorted[before[i]] == r {
			before[i+1]++
		}
	}
	return func(s *scope) span { return span{before[s.from], before[s.to]} }
}

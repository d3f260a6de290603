package graph

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An adviser words the gaps of one rule. It remembers its advice, so that all of it can be followed at once.
type adviser struct {
	*Graph

	given int
	// amended is the graph's edges with those that advice has added, once there are any.
	amended [][]edge
	anchors map[inFolder]bool
	// advised has the outer module that each module block, or "" for the resources, was first advised on in.
	advised map[inFolder]*scope
	// edited is set only where the advice is not shown, to collect what it would make each input wait for.
	edited map[inFolder]map[string][]candidate
}

func (a *adviser) describe(base *scope, found gap) string {
	m := &message{}
	m.gap(found)
	if a.given++; a.given > mostAdvice {
		m.paragraph("Guard advises on the first %d failures. Fix those, and plan again.", mostAdvice)
		return m.String()
	}
	if a.amended == nil {
		a.amended, a.anchors, a.advised = slices.Clone(a.edges), map[inFolder]bool{}, map[inFolder]*scope{}
	}

	for _, r := range found.unordered[:min(len(found.unordered), mostListed)] {
		if weak, drawn := a.weakLink(r.start, r.missed.done); drawn {
			m.paragraph("The graph of a plan has a path from %s to %s, but %s", r.address(), r.missed.address(),
				weak.caveat.explain(weak))
			break
		}
	}
	a.advise(m, base, found)
	return m.String()
}

func (a *adviser) advise(m *message, base *scope, found gap) {
	then := make([]*resource, len(found.unordered))
	var thenNodes []node
	for i, r := range found.unordered {
		then[i], thenNodes = r.resource, append(thenNodes, r.start, r.done)
	}
	behind := reachDrawn(reverse(a.amended), thenNodes...)
	if i := slices.IndexFunc(found.first, func(r *resource) bool { return behind[r.start] }); i >= 0 {
		m.paragraph("The order is the other way round: %s waits for %s, so this one would be a cycle. "+
			"Swap \"first\" and \"then\", or narrow the patterns.",
			found.first[i].address(), pronoun(then, "it", "some of them"))
		return
	}
	if foreign := found.outer.installedBelow(base); foreign != nil {
		m.paragraph("Both sides are inside %s, which init downloads, and no input or output can order two resources "+
			"of one module.", foreign.name())
		m.patch(base, then, found.first)
		return
	}

	block := found.call()
	if earlier := a.advised[block]; earlier != nil {
		m.paragraph("%s has the same files as %s. Follow the advice for that, and plan again.", found.outer.name(),
			earlier.name())
		return
	}
	a.advised[block] = found.outer

	anchored := found.callee != nil && a.canAnchor(found.site)
	after := a.findSources(found, behind, found.callee != nil && !anchored)
	m.outputs(found, after)
	if len(after.cyclic) > 0 {
		m.paragraph("No output that comes after %s can be used without a cycle, "+
			"and neither can its module as a whole. "+
			"That module needs an output that depends on little else, or the two must be applied in stages with "+
			"-target.", nameSome(after.cyclic))
		m.patch(base, then, found.first)
		return
	}

	if found.callee == nil {
		for _, r := range then {
			m.dependsOn(resourceHeader(r), r.config.Range, after.picked)
			a.propose(r.start, after.picked)
		}
		return
	}
	evaluable := !anchored || namesOf(a.findSources(found, behind, true).picked) == namesOf(after.picked)
	wanted := wait{after: after.picked, anchored: anchored, evaluable: evaluable}
	if narrow := a.adviseOnCall(m, found, then, wanted); !narrow {
		m.patch(base, then, found.first)
	}
}

// adviseOnCall reports whether its advice blocks only the resources that must wait.
func (a *adviser) adviseOnCall(m *message, found gap, then []*resource, advised wait) (narrow bool) {
	call, after := found.callee.module.Call, advised.after
	ahead := reachDrawn(a.amended, nodesOf(after)...)
	inputs := a.findInputs(found.callee, then, ahead)
	m.inputs(found.callee, then, inputs)

	picked, unreached := cover(inputs, then)
	if len(unreached) == 0 {
		for _, input := range picked {
			a.blockInput(m, found.site, input.name, advised)
			a.propose(input.nodes[0], after)
		}
		return !slices.ContainsFunc(picked, func(input candidate) bool { return len(input.others) > 0 })
	}

	m.paragraph("No input of %s reaches %s%s. "+
		"One other way is to pass the module a provider alias that is configured through an anchor, "+
		"which blocks all that uses that provider: the ordering guide has the recipe.",
		found.callee.name(), nameSome(unreached),
		pick(ahead[found.callee.begin], " without a cycle",
			when(a.traits.dropsUnchanged, " without passing another resource, which takes Terraform 1.7")))
	if ahead[found.callee.begin] || found.callee.configuresProviders() {
		m.paragraph("The last is to apply in stages with -target. depends_on cannot be used here, as %s.",
			pick(ahead[found.callee.begin], "it would be a cycle", "the module has provider blocks of its own"))
		return false
	}
	m.paragraph("Another is depends_on, which blocks the whole module (%s), and defers its data sources until apply "+
		"whenever what it waits for changes.",
		counted(found.callee.to-found.callee.from, "resource"))
	m.dependsOn(callHeader(call), call.Range, after)
	a.propose(found.callee.begin, after)
	return false
}

func (a *adviser) propose(from node, after []candidate) {
	// The graph's own slice must stay as it is.
	a.amended[from] = slices.Clip(a.amended[from])
	for _, to := range nodesOf(after) {
		a.amended[from] = append(a.amended[from], edge{to: to, caveat: proposed})
	}
}

func nodesOf(candidates []candidate) []node {
	var nodes []node
	for _, c := range candidates {
		nodes = append(nodes, c.nodes...)
	}
	return nodes
}

// installedBelow returns the outermost module below base, on the way to this one, that is a download and not the user's
// to edit.
func (s *scope) installedBelow(base *scope) (foreign *scope) {
	for ; s != base; s = s.parent {
		if !module.IsLocal(s.module.Installed.Source) {
			foreign = s
		}
	}
	return foreign
}

package graph

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An adviser suggests one edit for each gap of a rule. It remembers what it has suggested, so that all the advice for
// the rule can be followed at once.
type adviser struct {
	*Graph

	// given counts the gaps so far.
	given int
	// amended is the graph's edges plus those that the advice so far would add. Later advice closes no cycle in it.
	amended [][]edge
	// anchors has the names that advice has given to new guard_anchor resources.
	anchors map[inFolder]bool
	// Advice is given once for each module block, even if its folder is called twice. advised maps a block's name to
	// the module in which we gave it. The resources of a module share the name "".
	advised map[inFolder]*scope
}

// An inFolder is a name in the files of a folder, which all the calls of that folder share.
type inFolder struct {
	folder *module.Config
	name   string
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

	for _, r := range found.unordered[:min(len(found.unordered), mostAdvice)] {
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

	block := inFolder{folder: found.outer.module.Config}
	if found.callee != nil {
		block.name = found.callee.module.Call.Name
	}
	if earlier := a.advised[block]; earlier != nil {
		m.paragraph("%s has the same files as %s. Follow the advice for that, and plan again.", found.outer.name(),
			earlier.name())
		return
	}
	a.advised[block] = found.outer

	after := a.chooseSources(found, behind, found.callee != nil && !a.canAnchorAll(found.site))
	if len(after.noOutput) > 0 {
		m.paragraph("No output comes after %s, so it takes waiting for the whole module.", nameSome(after.noOutput))
	}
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
			m.dependsOn(resourceHeader(r), r.config.Range, after.chosen)
			a.propose(r.start, after.chosen)
		}
		return
	}
	if narrow := a.adviseOnCall(m, found.site, then, after); !narrow {
		m.patch(base, then, found.first)
	}
}

// adviseOnCall suggests an edit to a module block. It reports whether that blocks only the resources that must wait.
func (a *adviser) adviseOnCall(m *message, at site, then []*resource, after sources) (narrow bool) {
	ahead := reachDrawn(a.amended, nodesOf(after.chosen)...)
	inputs, unreached := a.chooseInputs(at.callee, then, ahead)
	if len(unreached) == 0 {
		for _, input := range inputs {
			a.blockInput(m, at, input, after)
			a.propose(input.nodes[0], after.chosen)
		}
		return !slices.ContainsFunc(inputs, func(input candidate) bool { return len(input.others) > 0 })
	}

	m.paragraph("No input of %s reaches %s%s. "+
		"One other way is to pass the module a provider alias that is configured through an anchor, "+
		"which blocks all that uses that provider: the ordering guide has the recipe.",
		at.callee.name(), nameSome(unreached),
		pick(ahead[at.callee.begin], " without a cycle",
			when(a.traits.dropsUnchanged, " without passing another resource, which takes Terraform 1.7")))
	if ahead[at.callee.begin] || at.callee.configuresProviders() {
		m.paragraph("The last is to apply in stages with -target. depends_on cannot be used here, as %s.",
			pick(ahead[at.callee.begin], "it would be a cycle", "the module has provider blocks of its own"))
		return false
	}
	m.paragraph("Another is depends_on, which blocks the whole module (%s), and defers its data sources until apply "+
		"whenever what it waits for changes.",
		diag.Count(at.callee.to-at.callee.from, "resource"))
	m.dependsOn(callHeader(at.callee.module.Call), at.callee.module.Call.Range, after.chosen)
	a.propose(at.callee.begin, after.chosen)
	return false
}

// propose records that advice makes a node wait.
func (a *adviser) propose(from node, after []candidate) {
	// The graph's own slice must stay as it is.
	a.amended[from] = slices.Clip(a.amended[from])
	for _, to := range nodesOf(after) {
		a.amended[from] = append(a.amended[from], edge{to: to, caveat: proposed})
	}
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

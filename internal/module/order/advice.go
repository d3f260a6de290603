package order

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An adviser words the gaps of one rule. It remembers its advice, so that all of it can be followed at once.
type adviser struct {
	*Graph

	given int
	// amended is the graph's edges with those that advice has added, once there are any.
	amended [][]edge
	anchors map[inFolder]bool
	// advised has the holder that each module block, or "" for the resources, was first advised on in.
	advised map[inFolder]*scope
}

func (a *adviser) describe(base *scope, found gap) string {
	m := &message{}
	m.gap(found)
	if a.given++; a.given > mostAdvice {
		m.paragraph("Guard advises on the first %d failures. Mend those, and plan again.", mostAdvice)
		return m.String()
	}
	if a.amended == nil {
		a.amended, a.anchors, a.advised = slices.Clone(a.edges), map[inFolder]bool{}, map[inFolder]*scope{}
	}

	for _, r := range found.early[:min(len(found.early), mostListed)] {
		if weak, drawn := a.weakLink(r.start, r.missed.done); drawn {
			m.paragraph("The graph of a plan has a path from %s to %s, but %s", r.address(), r.missed.address(), weak.caveat.explain(weak))
			break
		}
	}
	a.advise(m, base, found)
	return m.String()
}

func (a *adviser) advise(m *message, base *scope, found gap) {
	then := make([]*resource, len(found.early))
	var thenNodes []node
	for i, r := range found.early {
		then[i], thenNodes = r.resource, append(thenNodes, r.start, r.done)
	}
	behind := reachDrawn(reverse(a.amended), thenNodes...)
	if i := slices.IndexFunc(found.first, func(r *resource) bool { return behind[r.start] }); i >= 0 {
		m.paragraph("The order is the other way round: %s waits for %s, so this one would be a cycle. Swap \"first\" and \"then\", or narrow the patterns.",
			found.first[i].address(), pronoun(then, "it", "some of them"))
		return
	}
	if foreign := found.holder.installedBelow(base); foreign != nil {
		m.paragraph("Both sides are inside %s, which init downloads, and no input or output can order two resources of one module. "+
			"Have a depends_on added in %s, upstream or in a fork. Or, if the module can leave out each part, call it once for each, and order the two calls.",
			foreign.name(), found.holder.name())
		return
	}

	block := inFolder{folder: found.holder.mod.Config}
	if found.callee != nil {
		block.name = found.callee.mod.Call.Name
	}
	if earlier := a.advised[block]; earlier != nil {
		m.paragraph("%s has the same files as %s. Follow the advice for that, and plan again.", found.holder.name(), earlier.name())
		return
	}
	a.advised[block] = found.holder

	anchored := found.callee != nil && a.canAnchor(found.site)
	after := a.findSources(found, behind, found.callee != nil && !anchored)
	m.outputs(found, after)
	if len(after.cyclic) > 0 {
		m.paragraph("No output that comes after %s can be used without a cycle, and neither can its module as a whole. "+
			"That module needs an output that depends on little else, or the two must be applied in stages with -target.", nameSome(after.cyclic))
		return
	}

	if found.callee == nil {
		for _, r := range then {
			m.dependsOn(resourceHeader(r), r.config.Range, after.picked)
			a.propose(r.start, after.picked)
		}
		return
	}
	a.adviseOnCall(m, found, then, after.picked, anchored)
}

func (a *adviser) adviseOnCall(m *message, found gap, then []*resource, after []candidate, anchored bool) {
	call := found.callee.mod.Call
	ahead := reachDrawn(a.amended, nodesOf(after)...)
	inputs := a.findInputs(found.callee, then, ahead)
	m.inputs(found.callee, then, inputs)

	picked, unreached := cover(inputs, then)
	if len(unreached) == 0 {
		for _, input := range picked {
			a.hold(m, found.site, input.name, after, anchored)
			a.propose(input.nodes[0], after)
		}
		return
	}

	m.paragraph("No input of %s reaches %s%s. One other way is to pass the module a provider alias that is configured through an anchor, "+
		"which holds all that uses that provider: the ordering guide has the recipe.",
		found.callee.name(), nameSome(unreached),
		pick(ahead[found.callee.begin], " without a cycle", when(a.engine.dropsUnchanged, " without passing another resource, which takes Terraform 1.7")))
	if ahead[found.callee.begin] || found.callee.configuresProviders() {
		m.paragraph("The last is to apply in stages with -target. depends_on is no way here, as %s.",
			pick(ahead[found.callee.begin], "it would be a cycle", "the module has provider blocks of its own"))
		return
	}
	m.paragraph("Another is depends_on, which holds the whole module (%s), and puts its data sources off to apply whenever what it waits for changes.",
		counted(found.callee.to-found.callee.from, "resource"))
	m.dependsOn(callHeader(call), call.Range, after)
	a.propose(found.callee.begin, after)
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

// installedBelow returns the outermost module below base, on the way to this one, that is a download and not the user's to edit.
func (s *scope) installedBelow(base *scope) (foreign *scope) {
	for ; s != base; s = s.parent {
		if !module.IsLocal(s.mod.Installed.Source) {
			foreign = s
		}
	}
	return foreign
}

// canAnchor reports whether an anchor in the holder can stand in for the callee's inputs.
// An argument of a repeated call may use each or count, which mean nothing in another block.
func (a *adviser) canAnchor(at site) bool {
	call := at.callee.mod.Call
	return !a.engine.dropsUnchanged && call.Repetition == module.Single && !module.IsJSON(call.Range.Filename) && at.holder.mod.Config.ProviderSources["guard"] != ""
}

// An inFolder is a name in the files of a folder, which all its calls share.
type inFolder struct {
	folder *module.Config
	name   string
}

func (a *adviser) nameAnchor(at site, input string) string {
	config, stem := at.holder.mod.Config, at.callee.mod.Call.Name+"_"+input
	name := stem
	for i := 2; config.Resources[module.Symbol{Name: "guard_anchor." + name}] != nil || a.anchors[inFolder{config, name}]; i++ {
		name = fmt.Sprintf("%s_%d", stem, i)
	}
	a.anchors[inFolder{config, name}] = true
	return name
}

// placeholder stands for an expression that guard does not repeat, as it may hold a secret.
const placeholder = "VALUE"

// hold writes the lines that make one input wait.
func (a *adviser) hold(m *message, at site, input string, after []candidate, anchored bool) {
	call, variable := at.callee.mod.Call, at.callee.mod.Config.Variables[input]
	value, meaning, place := variable.Arguments["default"].SafeText(), fmt.Sprintf("the default of %s, at %s", input, diag.Place(variable.Range)), call.Range
	if given := call.Inputs[input]; given != nil {
		value, meaning, place = given.SafeText(), fmt.Sprintf("what %s is set to now", input), given.Range
	}
	hidden := value == ""
	if hidden {
		value = placeholder
	}

	// An anchor stores its value, which an ephemeral one must not be.
	if anchored && !variable.Ephemeral {
		name := a.nameAnchor(at, input)
		m.paragraph("Add to %s:", call.Range.Filename)
		m.lines(fmt.Sprintf(`resource "guard_anchor" %q {`, name), "  value      = "+value, "  depends_on = ["+namesOf(after)+"]", "}")
		value = "guard_anchor." + name + ".value"
	} else {
		value = fmt.Sprintf("[%s, %s][0]", value, namesOf(after))
	}
	m.edit(callHeader(call), place, "set", input, value, "${"+value+"}")
	if hidden {
		m.paragraph("%s stands for %s.", placeholder, meaning)
	}
}

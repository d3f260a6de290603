package why

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// Explain says why something is unknown, deferred, replaced or destroyed, or has no instances. Each answer is a note
// whose trace ends at a line that the user can edit. Instances that have the same answer share one. The error is for
// an address that matches nothing.
func (t *Tracer) Explain(text string) (diag.Diagnostics, error) {
	asked := addrs.Parse(strings.TrimSpace(text))
	if asked == nil {
		return nil, diag.Errorf(CodeUnknownAddress,
			"This is no address\nName a resource, a data source, a module call, or a var., "+
				`local. or output. name, as in 'module.app["a"].local.zones'. `+
				"A shell removes the quotes of a key unless the whole is quoted.")
	}
	answers := remarkable(t.explainDestroyed(asked)...)
	more, declared := t.explainIn(t.Root, asked, len(answers) > 0)
	if !declared && len(answers) == 0 {
		return nil, t.unknownAddress(asked)
	}
	answers = slices.Concat(answers, t.explainReplacedInside(asked), more)
	// Where some instances have something to explain, the others are of no interest.
	if slices.ContainsFunc(answers, func(one reply) bool { return one.isRemarkable }) {
		answers = slices.DeleteFunc(answers, func(one reply) bool { return !one.isRemarkable })
	}

	return append(t.caveats(), folded(answers)...), nil
}

// caveats warns of a plan that failed, as all that it lacks can be part of the answer.
func (t *Tracer) caveats() diag.Diagnostics {
	if t.failure == nil {
		return nil
	}
	return diag.Diagnostics{diag.FromError(t.failure).WithSeverity(diag.Warning)}
}

// ofOneInstance matches what two instances with the same answer can differ in: their keys, and the lines of their values.
var ofOneInstance = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]| line \d+`) })

// folded returns one note for the instances that have the same answer. Where they get it from different lines, as from
// the entries of a map, the first few lines have a note each, and the last of those stands for the rest too.
func folded(answers []reply) diag.Diagnostics {
	var notes diag.Diagnostics
	lines := map[string][]hcl.Range{}
	for _, one := range answers {
		text := ofOneInstance().ReplaceAllString(one.Detail, "")
		if len(lines[text]) < mostListed && !slices.Contains(lines[text], one.Range) {
			lines[text] = append(lines[text], one.Range)
		}
		line := slices.Index(lines[text], one.Range)
		if line < 0 {
			line = mostListed - 1
		}
		one.Group = diag.Group{Key: fmt.Sprint(line, text), Describe: listOthers}
		notes = append(notes, one.Diagnostic)
	}
	return notes.Folded()
}

func listOthers(members diag.Diagnostics) diag.Diagnostic {
	shown, others := members[0], lists.Map(members, func(one diag.Diagnostic) string { return one.Address })
	if others = slices.Compact(others)[1:]; len(others) > 0 {
		shown.Detail += "\n\nThe answer is alike for " + list(others) + "."
	}
	return shown
}

// A reply is the answer for one instance or one value.
type reply struct {
	diag.Diagnostic

	// isRemarkable is false for an instance that is neither unknown, deferred, replaced nor destroyed.
	isRemarkable bool
}

func remarkable(notes ...diag.Diagnostic) []reply {
	return lists.Map(notes, func(note diag.Diagnostic) reply { return reply{note, true} })
}

// explainIn follows the rest of an address from one instance of a module. If an instance is destroyed, its absence
// has been explained.
func (t *Tracer) explainIn(
	scope *eval.Scope, rest addrs.Address, isDestroyed bool,
) (answers []reply, declared bool) {
	first, config := rest[0], scope.Module.Config
	name := scope.AddressOf(first.Symbol.String())
	ofValue := func(at hcl.Range, value *eval.Value) []reply {
		return remarkable(t.explainValue(t.Site(scope.Module, name, at), value))
	}
	switch {
	case first.Kind == addrs.Output && config.Outputs[first.Name] != nil:
		return ofValue(config.Outputs[first.Name].RangeOf("value"), scope.Output(first.Name)), true
	case first.Kind == addrs.InputValue && config.Declares(first.Symbol):
		return ofValue(config.Variables[first.Name].Range, scope.Lookup(first.Symbol)), true
	case first.Kind == addrs.LocalValue && config.Declares(first.Symbol):
		return ofValue(config.Locals[first.Name].Range, scope.Lookup(first.Symbol)), true
	}
	block, called := namedBlock{config.Block(first.Symbol), first.Symbol}, scope.Module.Called(first)
	if block.Block == nil {
		return nil, false
	}
	if len(rest) > 1 && called == nil {
		blame := t.Site(scope.Module, name, block.Range).Itself()
		return remarkable(answer(blame, name, "%s is not installed\nRun guard init, or add -download.", name)), true
	}

	expansion := scope.Instances(block.Block)
	instances := slices.DeleteFunc(slices.Clone(expansion.Instances), func(instance *eval.Instance) bool {
		return first.Key != addrs.Key{} && instance.Key != first.Key
	})
	if len(instances) == 0 {
		if len(rest) > 1 {
			if _, declared := t.explainIn(expansion.Any().Module(called), rest[1:], isDestroyed); !declared {
				return nil, false
			}
		}
		if isDestroyed {
			return nil, true
		}
		return remarkable(t.explainInstances(scope, block, first.Key, false)), true
	}
	for _, instance := range instances {
		if len(rest) == 1 {
			answers = append(answers, t.explainInstance(instance, block))
			continue
		}
		more, declared := t.explainIn(instance.Module(called), rest[1:], isDestroyed)
		if !declared {
			return nil, false
		}
		answers = append(answers, more...)
	}
	return answers, true
}

// answer returns a note whose trace leads back from what was asked about to the line that is blamed.
func answer(blame explain.Blame, about, format string, args ...any) diag.Diagnostic {
	note := blame.Apply(diag.FromText(CodeExplanation, diag.Note, fmt.Sprintf(format, args...))).About(about)
	note.Trace = slices.Clone(note.Trace)
	if len(note.Trace) == 0 {
		note.Trace = []diag.Step{{Address: about, Range: note.Range}}
	}
	slices.Reverse(note.Trace)
	// A named value is both the last step on its own way, and the site.
	note.Trace = slices.CompactFunc(note.Trace, func(a, b diag.Step) bool {
		return a.Address == b.Address && a.Range.Filename == b.Range.Filename &&
			a.Range.Start.Line == b.Range.Start.Line
	})
	return note
}

func (t *Tracer) explainValue(site explain.Site, value *eval.Value) diag.Diagnostic {
	if value.IsWhollyKnown() {
		return answer(site.Source(value), site.Address,
			"%s is known at plan\nThe trace leads to where its value is written.", site.Address)
	}
	state := "is unknown until apply"
	if !value.IsAfterApply() {
		state = "is unknown to guard"
	}
	blame, reason := t.blameCause(site, value)
	return answer(blame, site.Address, "%s %s\n%s", site.Address, state, reason)
}

// blameCause follows an unknown value back to its origin.
func (t *Tracer) blameCause(site explain.Site, value *eval.Value) (blame explain.Blame, reason string) {
	origin := change.OriginOfUnknown(t.Deployment, t.changes, site, value)
	return origin.Blame, origin.Reason()
}

// explainInstances says why a block has no instances, or not the one with a key, or why they are not known.
// isLost is set if the state has that instance. Of several inputs, any may then have removed it.
func (t *Tracer) explainInstances(scope *eval.Scope, block namedBlock, key addrs.Key, isLost bool) diag.Diagnostic {
	name, expansion := scope.AddressOf(block.symbol.String()), scope.Instances(block.Block)
	if expansion.Argument == nil {
		return answer(t.Site(scope.Module, name, block.Range).Itself(), name,
			"%s has no instance %s\nIt has neither count nor for_each.", name, key)
	}
	site := t.Site(scope.Module, expansion.Argument.Name+" of "+name, expansion.Argument.Range)
	if !expansion.Known {
		blame, reason := t.blameCause(site, expansion.Value)
		return answer(blame, name, "The instances of %s are not known\n%s", name, reason)
	}
	text := fmt.Sprintf("%s has no instances\nIts %s gives none.", name, expansion.Argument.Name)
	if others := len(expansion.Instances); others > 0 {
		text = fmt.Sprintf("%s has no instance %s\nIts %s gives %s.", name, key, expansion.Argument.Name, diag.Count(others, "other instance"))
	}
	if !isLost {
		return answer(site.Source(expansion.Value), name, "%s", text)
	}
	origin := t.changes.OriginOfKeys(site, expansion)
	return answer(origin.Blame, name, "%s", strings.TrimSpace(text+" "+origin.Direct))
}

func (t *Tracer) explainInstance(instance *eval.Instance, block namedBlock) reply {
	name := instance.Scope.AddressOf(block.symbol.String()) + instance.Key.String()
	site := t.Site(instance.Scope.Module, name, block.Range)
	if note, found := t.explainByArguments(site, instance, block); found {
		return reply{note, true}
	}
	if planned := t.changes.At(name); planned.Actions.Replace() {
		return reply{explainReplacedWithoutArgument(site, block, planned), true}
	}
	const allWell = "\nNothing about it is unknown, deferred, replaced or destroyed."
	isManaged, text := block.symbol.Kind == addrs.Managed, "%s needs no explanation"+allWell
	switch isLeftOut := isManaged && t.changes.At(name).Actions == nil; {
	case t.changes == nil && isManaged:
		text = "%s needs no explanation without a plan" + allWell
	case t.failure != nil && isLeftOut:
		text = "%s is not in the plan, which is incomplete\nPlanning failed at it, or did not get to it. " +
			"To find the line that fails, run guard audit with the plan's variables."
	case t.failure != nil:
		text = "The plan is incomplete, and has no answer for %s\nAs far as it goes, it defers, replaces and destroys nothing here."
	case isLeftOut:
		text = "%s is not in the plan\nThe plan was made with -target, -exclude, -refresh-only or -destroy, or from other files."
	}
	return reply{Diagnostic: answer(site.Itself(), name, text, name)}
}

// explainReplacedInside answers for the instances that the plan replaces inside a module call.
func (t *Tracer) explainReplacedInside(asked addrs.Address) (answers []reply) {
	if t.changes == nil || !asked.Last().IsCall() {
		return nil
	}
	for _, one := range t.changes.Instances {
		if !one.Actions.Replace() || !asked.Covers(one.At) {
			continue
		}
		if found := t.Root.Locate(one.At); found.Found() {
			answers = append(answers, t.explainInstance(found.Instance, namedBlock{found.Block, one.At.Last().Symbol}))
		}
	}
	return answers
}

// explainByArguments finds what defers a data source, or else the argument that is unknown or forces a replacement.
func (t *Tracer) explainByArguments(
	site explain.Site, instance *eval.Instance, block namedBlock,
) (note diag.Diagnostic, found bool) {
	scope, name, planned := instance.Scope, site.Address, t.changes.At(site.Address)
	if block.symbol.Kind == addrs.Data && (t.changes == nil || planned.Actions.Read()) {
		deferral := instance.Deferral(block.symbol)
		if len(deferral.Holds) > 0 {
			origin := change.OriginOfHold(t.Deployment, t.changes, deferral.Holds[0])
			origin.Trace = append(origin.Trace, site.Step)
			return answer(origin.Blame, name, "%s is not read until apply\n%s", name, origin.Reason()), true
		}
	}

	var chosen *eval.Evaluated
	forcing := planned.ForcingArguments()
	consider := func(found eval.Evaluated) {
		if chosen == nil && found.IsAfterApply() && (slices.Contains(forcing, found.Name()) || !planned.Actions.Replace()) {
			chosen = &found
		}
	}
	if call := scope.Module.Config.Calls[block.symbol.Name]; block.symbol.Kind == addrs.ModuleCall {
		for _, input := range slices.Sorted(maps.Keys(call.Inputs)) {
			consider(eval.Evaluated{Argument: call.Inputs[input], Result: instance.Argument(call.Inputs[input])})
		}
	} else {
		instance.WalkBody(&block.Body, consider)
	}

	if chosen == nil && len(forcing) > 0 {
		if origin, found := t.changes.OriginOfReplacement(planned); found {
			return answer(origin.Blame, name, "%s is replaced\nIts %s changes, which its provider cannot do in place. %s",
				name, diag.Join(forcing, "and"), origin.Reason()), true
		}
	}
	if chosen == nil {
		return note, false
	}
	site = t.Site(scope.Module, chosen.Name()+" of "+name, chosen.Argument.Range)
	blame, reason := t.blameCause(site, chosen.Value)
	switch {
	case planned.Actions.Replace():
		return answer(blame, name, "%s is replaced\nIts %s is unknown until apply, which forces that. %s", name,
			chosen.Name(), reason), true
	case block.symbol.Kind == addrs.Data:
		return answer(blame, name, "%s is not read until apply\nIts %s is unknown. %s", name, chosen.Name(), reason), true
	}
	return answer(blame, name, "The %s is unknown until apply\n%s", site.Address, reason), true
}

// explainReplacedWithoutArgument is for a replacement that no argument of the block forces.
func explainReplacedWithoutArgument(site explain.Site, block namedBlock, planned *change.Instance) diag.Diagnostic {
	name := site.Address
	reason := fmt.Sprintf("Its provider cannot change %s in place. "+
		"The block does not set that, so a default or the real object has changed.",
		diag.Join(planned.ForcingArguments(), "and"))
	reason = cmp.Or(planned.WhyReplacedAnyway(), reason)
	if triggers := block.Argument("lifecycle", "replace_triggered_by"); triggers != nil && planned.Reason == "replace_by_triggers" {
		site.Range = triggers.Range
	}
	return answer(site.Itself(), name, "%s is replaced\n%s", name, reason)
}

// explainDestroyed answers for the instances at an address that the plan destroys, and does not replace.
func (t *Tracer) explainDestroyed(asked addrs.Address) diag.Diagnostics {
	if t.changes == nil {
		return nil
	}
	var answers diag.Diagnostics
	for _, removed := range t.changes.Removed() {
		if asked.Covers(removed.At) {
			note := t.explainAbsence(t.Root.Locate(removed.At))
			note.Summary, note.Detail = removed.Address+" is destroyed", note.Summary+". "+note.Detail
			answers = append(answers, note.About(removed.Address))
		}
	}
	slices.SortFunc(answers, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Address, b.Address) })
	return answers
}

// explainAbsence says why the configuration does not have an instance, given how far its address leads.
func (t *Tracer) explainAbsence(found eval.Location) diag.Diagnostic {
	scope, step := found.Scope, found.Rest[0]
	name := scope.AddressOf(step.Symbol.String())
	switch {
	case found.Block == nil:
		var blame explain.Blame
		if scope.Parent != nil {
			blame = t.Site(scope.Module.Parent, scope.Module.Address, scope.Module.Call.Range).Itself()
		}
		return answer(blame, name, "The configuration has no %s\n"+
			"If it was renamed, guard moved writes the moved block.", name)
	case found.Instance == nil:
		return t.explainInstances(scope, namedBlock{found.Block, step.Symbol}, step.Key, true)
	}
	return answer(t.Site(scope.Module, name, found.Block.Range).Itself(), name,
		"The configuration still has %s\nSo the plan was made with -destroy, or from other files.", name)
}

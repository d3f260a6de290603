package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

func (i instance) parts() moves.Parts { return moves.PartsOf(i.Instance, i.block) }

// textOfPart is the same for 1 and "1", as a provider converts them. It is empty for a part that is absent.
func textOfPart(value *eval.Value) (text string, isKnown bool) {
	if value == nil {
		return "", true
	}
	plain, _ := value.Unmark()
	if !plain.IsKnown() {
		return "", false
	}
	if plain.Type() == cty.String {
		return plain.AsString(), true
	}
	return spell(plain), true
}

// A changedArgument is an argument of one instance, with a part of it that differs. Either side can be absent.
type changedArgument struct {
	instance

	name          string
	before, after moves.Part
}

func (c changedArgument) address() string { return c.at.Block() + "." + c.name }

func (c changedArgument) isName() bool {
	return slices.Contains(moves.NameArguments(c.at.Type()), c.name)
}

// A cause is the line of the new version that gives arguments other values.
type cause struct {
	at hcl.Range
	// steps lead from there to the argument. There are none where the block itself is the cause.
	steps     []*eval.Step
	arguments []changedArgument
}

// reportArguments adds one finding for each cause.
func (t *transition) reportArguments() {
	var causes []*cause
	byPlace, undecided := map[hcl.Range]*cause{}, set{}
	for _, both := range t.surviving {
		for _, changed := range t.changedArguments(both[0], both[1], undecided) {
			found := t.causeOf(changed)
			if byPlace[found.at] == nil {
				causes, byPlace[found.at] = append(causes, found), found
			}
			byPlace[found.at].arguments = append(byPlace[found.at].arguments, changed)
		}
	}
	var named, others []change
	for _, found := range causes {
		described := t.describeCause(found)
		if slices.ContainsFunc(found.arguments, changedArgument.isName) {
			named = append(named, described)
		} else {
			others = append(others, described)
		}
	}
	for _, c := range append(named, others...) {
		owner := cmp.Or(t.report.sectionOf(c.Address), &t.report.sections[0])
		c.Diagnostic = owner.place(c.Diagnostic).About(c.Address)
		owner.changes = append(owner.changes, c)
	}

	if t.report.undecidedArguments = len(undecided); len(undecided) > 0 {
		owner := &t.report.sections[0]
		owner.undecided = append(owner.undecided, owner.place(diag.Diagnostic{
			Code: diag.CodeUndecided, Severity: diag.Note,
			Summary: "Guard cannot decide the new value of " + diag.Count(len(undecided), "argument"),
			Detail: paragraphs(listing(onlyIn(undecided, nil)),
				"Each is written differently now, and only a plan knows its value."),
		}))
	}
}

// changedArguments adds to undecided the arguments that may have changed.
func (t *transition) changedArguments(old, current instance, undecided set) []changedArgument {
	before, after := old.parts(), current.parts()
	var changed []changedArgument
	isChanged, open := set{}, set{}
	paths := slices.Sorted(slices.Values(slices.AppendSeq(onlyIn(before, after), maps.Keys(after))))
	for _, path := range paths {
		was, is := before[path], after[path]
		if _, isKnown := textOfPart(cmp.Or(was.Value, is.Value)); !isKnown && (was.Value == nil || is.Value == nil) {
			open[path] = true
		}
	}
	for _, path := range paths {
		found := changedArgument{current, moves.ArgumentOf(path), before[path], after[path]}
		was, wasKnown := textOfPart(found.before.Value)
		is, isKnown := textOfPart(found.after.Value)
		switch {
		case !wasKnown || !isKnown:
			if wasKnown != isKnown || !t.isSameUnknown(found.before, found.after) {
				undecided[found.address()] = true
			}
		case was != is && !isChanged[found.name] && !moves.IsAtOrBelow(path, open):
			changed, isChanged[found.name] = append(changed, found), true
		}
	}
	for _, found := range changed {
		delete(undecided, found.address())
	}
	return changed
}

// isSameUnknown reports whether two unknown values are made from the same literals, and from the same attribute or by
// the same code.
func (t *transition) isSameUnknown(before, after moves.Part) bool {
	if !maps.Equal(literalsIn(before), literalsIn(after)) {
		return false
	}
	was, is := referredBy(before.Value), referredBy(after.Value)
	if was == nil || is == nil {
		return codeOf(before.Argument) == codeOf(after.Argument)
	}
	return was.Name == is.Name && slices.Equal(t.arrival[moves.OfAttribute(*was).String()], moves.OfAttribute(*is))
}

// literalsIn returns the text of each literal that is in a value, and not only in a condition.
func literalsIn(part moves.Part) set {
	literals := set{}
	for _, source := range part.Sources() {
		// A constructor has the text of the references in it too.
		text := literalOf(source, part.Argument)
		if !source.Chooses && !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "{") {
			literals[text] = true
		}
	}
	return literals
}

// causeOf blames the block as a whole for the arguments that it writes differently.
func (t *transition) causeOf(changed changedArgument) *cause {
	if source := t.newSource(changed); source != nil {
		return &cause{at: source.Steps[0].Range, steps: source.Steps}
	}
	return &cause{at: changed.block.Range}
}

// newSource returns a literal outside the block that the new value is made from and the old one was not, or nil.
// A default comes before any other.
func (t *transition) newSource(changed changedArgument) *eval.Source {
	if changed.after.Value == nil {
		return nil
	}
	had := set{}
	if changed.before.Value != nil {
		for _, source := range changed.before.Sources() {
			had[strconv.FormatBool(source.Chooses)+literalOf(source, changed.before.Argument)] = true
		}
	}
	var found *eval.Source
	for _, source := range changed.after.Sources() {
		if len(source.Steps) == 0 || source.Steps[0].Module == nil || !t.isRewritten(source.Steps[0]) ||
			had[strconv.FormatBool(source.Chooses)+literalOf(source, changed.after.Argument)] {
			continue
		}
		if isDefault(source.Steps) && !source.Chooses {
			return &source
		}
		found = cmp.Or(found, &source)
	}
	return found
}

// isRewritten reports whether a step is in a module that the upgrade changes, and is no default that stays as it was.
func (t *transition) isRewritten(step *eval.Step) bool {
	if t.report.sectionOf(step.Module.Address) == nil {
		return false
	}
	old := t.oldRoot
	for _, call := range moves.OfModule(step.Module) {
		if old = old.Child(call.CallName()); old == nil {
			return true
		}
	}
	name := step.Address[strings.LastIndex(step.Address, ".")+1:]
	was := old.Config.Variables[name]
	return step.Kind != eval.Defaulted || was == nil || was.Required ||
		codeOf(was.Arguments["default"]) != codeOf(step.Module.Config.Variables[name].Arguments["default"])
}

func isDefault(steps []*eval.Step) bool { return len(steps) > 0 && steps[0].Kind == eval.Defaulted }

// literalOf returns the text of a source that is in a module's files.
func literalOf(source eval.Source, in *module.Argument) string {
	files := []*module.File{in.File}
	if len(source.Steps) > 0 && source.Steps[0].Module != nil {
		files = source.Steps[0].Module.Config.Files
	}
	for _, file := range files {
		if file.Name == source.Range.Filename {
			return string(source.Range.SliceBytes(file.Source))
		}
	}
	return ""
}

func (t *transition) describeCause(found *cause) change {
	first := found.arguments[max(0, slices.IndexFunc(found.arguments, changedArgument.isName))]
	addresses := set{}
	for _, changed := range found.arguments {
		addresses[changed.address()] = true
	}
	described := diag.Diagnostic{
		Code: CodeArgumentChanged, Severity: diag.Warning, Address: first.at.Block(),
		Summary: fmt.Sprintf("%s gets another %s", first.at.Block(), first.name),
	}
	reason := "The new version writes the block differently, or leaves a value to the provider."
	if isDefault(found.steps) {
		reason = fmt.Sprintf("The cause is the default of %s. To keep the old value, set that variable.",
			found.steps[0].Address)
	} else if len(found.steps) > 0 {
		reason = fmt.Sprintf("The cause is a change to %s.", found.steps[0].Address)
	}
	if first.isName() {
		reason += " A new name usually replaces the resource."
	}
	var list string
	if len(addresses) > 1 {
		described.Summary += ", along with " + diag.Count(len(addresses)-1, "other argument")
		list = listing(onlyIn(addresses, nil))
	}
	described.Detail = paragraphs(list, reason)
	for _, step := range found.steps {
		described.Trace = append(described.Trace, step.Step)
	}
	site := diag.Step{Address: first.at.String() + "." + first.name, Range: first.block.RangeOf(first.name)}
	described.Trace = append(described.Trace, site)
	return change{Diagnostic: described, touches: true}
}

package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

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
	// steps lead from there to the argument. There are none where the argument itself is written differently.
	steps     []*eval.Step
	arguments []changedArgument
}

// reportArguments adds one finding for each cause.
func (t *transition) reportArguments() {
	var causes []*cause
	byPlace, undecided := map[hcl.Range]*cause{}, set{}
	for _, both := range t.surviving {
		for _, changed := range t.changedArguments(both[0], both[1], undecided) {
			found := causeOf(changed)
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
			Detail:  paragraphs(listing(onlyIn(undecided, nil)), "Each is written differently now, and only a plan knows its value."),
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

// isSameUnknown reports whether two unknown values are one attribute, or are made from the same code and literals.
func (t *transition) isSameUnknown(before, after moves.Part) bool {
	if was, is := referredBy(before.Value), referredBy(after.Value); was != nil && is != nil {
		if was.Name != is.Name || !slices.Equal(t.arrival[moves.OfAttribute(*was).String()], moves.OfAttribute(*is)) {
			return false
		}
		if len(before.Sources())+len(after.Sources()) == 0 {
			return true
		}
	}
	return codeOf(before.Argument) == codeOf(after.Argument) && newSource(before, after) == nil
}

func causeOf(changed changedArgument) *cause {
	if changed.after.Value == nil {
		return &cause{at: changed.block.RangeOf(changed.name)}
	}
	source := newSource(changed.before, changed.after)
	if source == nil || len(source.Steps) == 0 {
		return &cause{at: changed.after.Argument.Range}
	}
	return &cause{at: source.Steps[0].Range, steps: source.Steps}
}

// newSource returns a literal in a module that the new value is made from and the old one was not, or nil.
// A default comes before any other.
func newSource(before, after moves.Part) *eval.Source {
	had := set{}
	if before.Value != nil {
		for _, source := range before.Sources() {
			had[literalOf(source, before.Argument)] = true
		}
	}
	var found *eval.Source
	for _, source := range after.Sources() {
		isInModule := len(source.Steps) == 0 || source.Steps[0].Module != nil
		if !isInModule || source.Chooses && before.Value == nil || had[literalOf(source, after.Argument)] {
			continue
		}
		if isDefault(source.Steps) {
			return &source
		}
		found = cmp.Or(found, &source)
	}
	return found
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
			return strconv.FormatBool(source.Chooses) + string(source.Range.SliceBytes(file.Source))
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
	reason := "The new version sets it differently."
	if isDefault(found.steps) {
		reason = fmt.Sprintf("The cause is the default of %s. To keep the old value, set that variable.", found.steps[0].Address)
	} else if first.after.Value == nil {
		reason = "The new version no longer sets it, or a part of it."
	}
	if first.isName() {
		reason += " A new name usually replaces the resource."
	}
	var list string
	if len(addresses) > 1 {
		described.Summary += ", and " + diag.Count(len(addresses)-1, "other argument") + " can change with it"
		list = listing(onlyIn(addresses, nil))
	}
	described.Detail = paragraphs(list, reason)
	for _, step := range found.steps {
		described.Trace = append(described.Trace, step.Step)
	}
	described.Trace = append(described.Trace, diag.Step{Address: first.at.String() + "." + first.name, Range: first.block.RangeOf(first.name)})
	return change{Diagnostic: described, touches: true}
}

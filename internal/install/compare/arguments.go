package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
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
	// steps lead from the cause to the argument. There are none where the block itself is the cause.
	steps []*eval.Step
}

func (c changedArgument) address() string { return c.at.Block() + "." + c.name }

func (c changedArgument) isName() bool {
	return slices.Contains(moves.NameArguments(c.at.Type()), c.name)
}

// reportArguments adds one finding for each cause.
func (t *transition) reportArguments() {
	var causes []cause
	byCause, undecided := map[cause][]changedArgument{}, set{}
	for _, both := range t.surviving {
		for _, changed := range t.changedArguments(both[0], both[1], undecided) {
			changed.steps = t.stepsToChange(both[0], changed)
			found := causeOf(changed)
			if byCause[found] == nil {
				causes = append(causes, found)
			}
			byCause[found] = append(byCause[found], changed)
		}
	}
	var named, others []change
	for _, found := range causes {
		described := describeCause(byCause[found])
		if slices.ContainsFunc(byCause[found], changedArgument.isName) {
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
				"Each is written differently now and only a plan knows its value, or it comes from an argument "+
					"that the new version refuses."),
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
		found := changedArgument{instance: current, name: moves.ArgumentOf(path)}
		found.before, found.after = before[path], after[path]
		was, wasKnown := textOfPart(found.before.Value)
		is, isKnown := textOfPart(found.after.Value)
		switch {
		case !wasKnown || !isKnown:
			if wasKnown != isKnown || !t.isSameUnknown(found.before, found.after) {
				undecided[found.address()] = true
			}
		case was != is && !isChanged[found.name] && !moves.IsAtOrBelow(path, open):
			if t.refused.behind(found.address(), old.behind(found.before, found.name)...) != nil {
				undecided[found.address()] = true
			} else {
				changed, isChanged[found.name] = append(changed, found), true
			}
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
	was, oldName := referredBy(before)
	is, name := referredBy(after)
	if was == nil || is == nil {
		return codeOf(before.Argument) == codeOf(after.Argument)
	}
	return oldName == name && slices.Equal(t.arrival[was.String()], is)
}

// literalsIn returns the text of each literal that is in a value, and not only in a condition.
func literalsIn(part moves.Part) set {
	literals := set{}
	for _, source := range part.Contents() {
		// A constructor has the text of the references in it too.
		text := literalOf(source, part.Argument)
		if !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "{") {
			literals[text] = true
		}
	}
	// These are the usual fallbacks of a reference to a resource that can be switched off.
	delete(literals, `""`)
	delete(literals, "null")
	return literals
}

// describeCause takes the arguments that have one cause.
func describeCause(arguments []changedArgument) change {
	first := arguments[max(0, slices.IndexFunc(arguments, changedArgument.isName))]
	addresses, defaults := set{}, set{}
	for _, changed := range arguments {
		if addresses[changed.address()] = true; isDefault(changed.steps) {
			defaults[changed.steps[0].Module.Address+".var."+variableOf(changed.steps[0])] = true
		}
	}
	described := diag.Diagnostic{
		Code: CodeArgumentChanged, Severity: diag.Warning, Address: first.at.Block(),
		Summary: fmt.Sprintf("%s gets another %s", first.at.Block(), first.name),
	}
	reason := "The new version writes the block differently, or leaves a value to the provider."
	if len(defaults) > 1 {
		reason = "The cause is the defaults of these variables, which now leave a value to the provider. " +
			"To keep the old values, set them:\n" + listing(onlyIn(defaults, nil))
	} else if isDefault(first.steps) {
		reason = fmt.Sprintf("The cause is the default of %s. To keep the old value, set that variable.",
			first.steps[0].Address)
	} else if len(first.steps) > 0 {
		reason = fmt.Sprintf("The cause is a change to %s.", first.steps[0].Address)
	}
	var list, warning string
	if first.isName() {
		warning = "A new name usually replaces the resource."
	}
	if len(addresses) > 1 {
		described.Summary += ", along with " + diag.Count(len(addresses)-1, "other argument")
		list = listing(onlyIn(addresses, nil))
	}
	described.Detail = paragraphs(list, reason, warning)
	for _, step := range first.steps {
		described.Trace = append(described.Trace, step.Step)
	}
	site := diag.Step{Address: first.at.String() + "." + first.name, Range: first.block.RangeOf(first.name)}
	described.Trace = append(described.Trace, site)
	return change{Diagnostic: described, touches: true}
}

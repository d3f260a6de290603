package compare

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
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
	// steps lead from the cause to the argument. There are none where the block itself is the cause.
	steps []*eval.Step
}

func (c changedArgument) address() string { return c.at.Block() + "." + c.name }

func (c changedArgument) isName() bool {
	return slices.Contains(facts.NameArguments(c.at.Type()), c.name)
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
				"Each may be made differently now and only a plan knows its value, or it comes from an argument "+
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
		differs := was != is && t.unplaced(was) != t.unplaced(is)
		if !wasKnown || !isKnown {
			likeness := eval.Unsure
			if !wasKnown && !isKnown {
				likeness = t.compareUnknown(old, found)
			}
			if differs = likeness == eval.Different; likeness == eval.Unsure {
				undecided[found.address()] = true
			}
		}
		if differs && !isChanged[found.name] && !moves.IsAtOrBelow(path, open) {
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

// compareUnknown compares the two sides of a part that neither version knows.
func (t *transition) compareUnknown(old instance, found changedArgument) eval.Likeness {
	before, after := found.before, found.after
	if old.isDynamicBlock(found.name, before) || found.isDynamicBlock(found.name, after) {
		// The part is only the for_each, and the content counts too. If that differs, there may still be no block.
		was := t.oldRecipes.OfSetting(old.Instance, &old.block.Body, found.name)
		if was.Compare(t.newRecipes.OfSetting(found.Instance, &found.block.Body, found.name)) == eval.Same {
			return eval.Same
		}
		return eval.Unsure
	}
	likeness := t.oldRecipes.OfArgument(before.Value).Compare(t.newRecipes.OfArgument(after.Value))
	if before.IsAfterApply() && after.IsAfterApply() {
		return likeness
	}
	// Two things that a plan reads are often one value, such as the name and the id of data.aws_region.
	if likeness == eval.Different && !maps.Equal(subjectsOf(before), subjectsOf(after)) {
		return eval.Unsure
	}
	return likeness
}

// packageFolders replaces the folders of the upgraded packages, as path.module gives them, with one mark. The two
// versions are read in two places, but a plan finds either in the same one.
func (r *Report) packageFolders() *strings.Replacer {
	var folders, pairs []string
	add := func(mod *module.Module, release Release) {
		if up, err := filepath.Rel(mod.Path, release.Root); err == nil {
			folders = append(folders, filepath.ToSlash(filepath.Join(mod.Installed.Dir, up)))
		}
	}
	for _, s := range r.sections {
		add(s.upgrade.Before, s.upgrade.From)
		add(s.upgrade.After, s.upgrade.To)
	}
	// The name of one folder can begin with that of another.
	slices.SortFunc(folders, func(a, b string) int { return len(b) - len(a) })
	for _, folder := range folders {
		pairs = append(pairs, folder, "\x00")
	}
	return strings.NewReplacer(pairs...)
}

// isDynamicBlock reports whether a part of the named setting stands for the blocks that a dynamic block yields.
func (i instance) isDynamicBlock(name string, part moves.Part) bool {
	return i.block.Arguments[name] == nil && part.Argument.Name == "for_each"
}

// subjectsOf returns the addresses of all that makes a part unknown.
func subjectsOf(part moves.Part) set {
	subjects := set{}
	for _, cause := range part.Causes() {
		subjects[cause.Subject] = true
	}
	return subjects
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
	if _, isKnown := textOfPart(first.after.Value); !isKnown {
		reason += " Guard knows neither value, but the new one is made in another way."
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

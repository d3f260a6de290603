package compare

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A changedArgument is an argument of one instance that gets another value.
type changedArgument struct {
	change.Argument

	resource *snapshot.Resource
	// steps lead from the cause to the argument. There are none where the block itself is the cause.
	steps []*eval.Step
	// isRestated is set where the finding about a replacement says the same.
	isRestated bool
}

func (c changedArgument) address() string { return c.resource.At.Block() + "." + c.Name }

func (c changedArgument) isName() bool {
	return slices.Contains(facts.NameArguments(c.resource.Type()), c.Name)
}

func (c changedArgument) block() *module.Resource {
	_, block := c.resource.Source()
	return block
}

// A cause is the line of the new version that gives arguments other values.
type cause struct {
	at hcl.Range
	// unsets is set for the defaults that leave out arguments of the block there. A major version can have a dozen,
	// so they are one cause.
	unsets bool
}

// causeOf blames the block as a whole for the arguments that it writes differently.
func causeOf(changed changedArgument) cause {
	if len(changed.steps) == 0 {
		return cause{at: changed.block().Range}
	}
	if change.StartsAtDefault(changed.steps) && changed.After == nil {
		return cause{at: changed.block().Range, unsets: true}
	}
	return cause{at: changed.steps[0].Range}
}

// refusedBehind returns an input that the new version refuses, if the old value of an argument comes from one.
func (t *transition) refusedBehind(one *change.Instance, argument change.Argument) *module.Argument {
	return t.refused.behind(one.At.Block()+"."+argument.Name, change.Behind(one.Before, argument.Name, argument.Before)...)
}

// reportArguments adds one finding for each cause.
func (t *transition) reportArguments() {
	var all []changedArgument
	doubted, decided := set{}, set{}
	for _, one := range t.Instances {
		if one.Before == nil || t.isRewritten(one) {
			continue
		}
		for _, argument := range one.Arguments {
			changed := changedArgument{Argument: argument, resource: one.After, isRestated: one.IsReplaced() && argument.Forces()}
			// What only follows from another instance has no cause of its own.
			if argument.Upstream != nil && (argument.Upstream.Before != nil || argument.Deferred != "") {
				continue
			}
			if argument.Likeness == eval.Unsure || t.refusedBehind(one, argument) != nil {
				doubted[changed.address()] = true
				continue
			}
			changed.steps, decided[changed.address()] = t.StepsTo(one, argument), true
			all = append(all, changed)
		}
	}
	causes := lists.GroupBy(all, causeOf)
	for _, wantsNames := range []bool{true, false} {
		for _, arguments := range causes {
			if slices.ContainsFunc(arguments, changedArgument.isName) == wantsNames {
				found := describeCause(arguments)
				t.report.add(found, found.Address, found.Address)
			}
		}
	}

	undecided := onlyIn(doubted, decided)
	if t.report.undecidedArguments = len(undecided); len(undecided) > 0 {
		t.report.note(undecided[0], "Guard cannot decide the new value of "+diag.Count(len(undecided), "argument"), diag.Paragraphs(listing(undecided),
			"Each may be made differently now and only a plan knows its value, or it comes from an argument that the new version refuses."))
	}
}

// packageFolders returns the folders of the upgraded packages, as path.module gives them. The two versions are read in
// two places, but a plan finds either in the same one.
func (r *Report) packageFolders() (folders []string) {
	add := func(mod *module.Module, release Release) {
		if up, err := filepath.Rel(mod.Path, release.Root); err == nil {
			folders = append(folders, filepath.ToSlash(filepath.Join(mod.Installed.Dir, up)))
		}
	}
	for _, s := range r.sections {
		add(s.upgrade.Before, s.upgrade.From)
		add(s.upgrade.After, s.upgrade.To)
	}
	return folders
}

// describeCause takes the arguments that have one cause.
func describeCause(arguments []changedArgument) entry {
	first := arguments[max(0, slices.IndexFunc(arguments, changedArgument.isName))]
	addresses, defaults := set{}, set{}
	for _, changed := range arguments {
		if addresses[changed.address()] = true; change.StartsAtDefault(changed.steps) {
			defaults[changed.steps[0].Module.Address+".var."+change.VariableOf(changed.steps[0])] = true
		}
	}
	described := diag.Diagnostic{
		Code: CodeArgumentChanged, Severity: diag.Warning, Address: first.resource.At.Block(),
		Summary: fmt.Sprintf("%s gets another %s", first.resource.At.Block(), first.Name),
	}
	reason := first.describeCause()
	if len(defaults) > 1 {
		reason = "The cause is the defaults of these variables, which now leave a value to the provider. " +
			"To keep the old values, set them:\n" + listing(onlyIn(defaults, nil))
	}
	var list, warning string
	if first.isName() && first.Effect != facts.Updates {
		warning = "A new name usually replaces the resource."
	}
	if first.After != nil && !first.After.IsKnown() {
		reason += " Guard knows neither value, but the new one is made in another way."
	}
	if len(addresses) > 1 {
		described.Summary += ", along with " + diag.Count(len(addresses)-1, "other argument")
		list = listing(onlyIn(addresses, nil))
	}
	described.Detail = diag.Paragraphs(list, reason, warning)
	described.Trace = first.trace()
	isRestated := !slices.ContainsFunc(arguments, func(changed changedArgument) bool { return !changed.isRestated })
	return entry{Diagnostic: described, touches: !isRestated, restated: isRestated}
}

func (c changedArgument) describeCause() string {
	switch {
	case change.StartsAtDefault(c.steps):
		return fmt.Sprintf("The cause is the default of %s. To keep the old value, set that variable.", c.steps[0].Address)
	case len(c.steps) > 0:
		return fmt.Sprintf("The cause is a change to %s.", c.steps[0].Address)
	}
	return "The new version writes the block differently, or leaves a value to the provider."
}

func (c changedArgument) trace() (steps []diag.Step) {
	for _, step := range c.steps {
		steps = append(steps, step.Step)
	}
	return append(steps, diag.Step{Address: c.resource.At.String() + "." + c.Name, Range: c.block().RangeOf(c.Name)})
}

package compare

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// refusedInputs are the arguments of the user's module blocks for which only the old version has a variable.
// The user is about to rewrite them, so what the new version does without them says nothing of the plan.
type refusedInputs struct {
	all []*module.Argument
	// found has the answers of behind.
	found map[string]*module.Argument
}

// findMisfits finds the user's module blocks that fit only one of the two versions.
func (t *transition) findMisfits() {
	for _, s := range t.report.sections {
		before, after := s.upgrade.Before, s.upgrade.After
		if before.Parent.InPackage() {
			continue
		}
		inputs := before.Call.Inputs
		removed := onlyIn(before.Config.Variables, after.Config.Variables)
		for _, name := range removed {
			if inputs[name] != nil {
				t.refused.all = append(t.refused.all, inputs[name])
			}
		}
		isSet := func(name string) bool { return inputs[name] != nil }
		// Where no variable is gone, a new argument has not taken the place of an old one.
		if len(removed) > 0 && slices.ContainsFunc(onlyIn(after.Config.Variables, before.Config.Variables), isSet) {
			at := after.EveryInstance()
			t.rewritten = append(t.rewritten, at.Block())
			t.mayLose(at, "Its module block sets variables that only the new "+
				"version has, so it does not show what the old one made. Plan, and run guard moved on that plan.")
		}
	}
}

// behind returns an input that some parts of the old version are made from or chosen by, or nil.
// The search covers all of a for_each, so the first instance of a block or an argument answers for all at its address.
func (r refusedInputs) behind(address string, parts ...*eval.Value) *module.Argument {
	if found, isSearched := r.found[address]; isSearched || len(r.all) == 0 {
		return found
	}
	var steps []*eval.Step
	for _, part := range parts {
		for _, source := range part.Sources() {
			steps = append(steps, source.Steps...)
		}
		for _, cause := range part.Causes() {
			steps = append(steps, cause.Steps...)
		}
	}
	r.found[address] = nil
	for _, input := range r.all {
		passes := func(step *eval.Step) bool { return step.Kind == eval.Passed && step.Range.Overlaps(input.Range) }
		if slices.ContainsFunc(steps, passes) {
			r.found[address] = input
			break
		}
	}
	return r.found[address]
}

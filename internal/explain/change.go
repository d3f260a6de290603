package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Replacement is what a plan says of an object whose provider cannot change it in place.
type Replacement struct {
	// Before and After are the object's attributes.
	Before, After cty.Value
	// Forcing has the paths that force it, as names and keys without positions: {"disk", "size"} for disk[0].size.
	Forcing [][]string
}

// Arguments returns the arguments and nested blocks that force the replacement, each once.
func (r Replacement) Arguments() []string {
	return lists.Distinct(lists.Map(r.Forcing, func(path []string) string { return path[0] }))
}

// UnknownThatForces returns the first argument that replaces an instance by being unknown until apply. The value is nil
// if there is none. The site is the instance's block.
func (s Site) UnknownThatForces(instance *eval.Instance, body *module.Body, replacement Replacement) (Site, *eval.Value) {
	for _, field := range replacement.fields(instance, body) {
		for part := range field.differences() {
			if part.IsAfterApply() {
				return s.ofArgument(part), part.Value
			}
		}
	}
	return s, nil
}

// Replaced blames the input whose change replaces an instance, and says so in a sentence. The site is the instance's
// block. A plan has the old arguments and not the old inputs, so where several inputs can account for the difference,
// it names them all and blames the argument. found is false if the block sets nothing that forces the replacement.
func (s Site) Replaced(
	instance *eval.Instance, body *module.Body, replacement Replacement,
) (blame Blame, reason string, found bool) {
	var all, changed []suspect
	for _, field := range replacement.fields(instance, body) {
		for _, part := range field.configured {
			all = append(all, suspect{part.Value, s.ofArgument(part)})
		}
		for part, values := range field.differences() {
			for _, value := range values {
				changed = append(changed, suspect{value, s.ofArgument(part)})
			}
		}
	}
	if len(all) == 0 {
		return s.Itself(), "", false
	}
	if len(changed) == 0 {
		// Something was removed or reordered, or the provider rewrites the value, so any part can be the cause.
		changed = all
	}

	candidates := candidatesOf(changed)
	if len(candidates) > 1 {
		return changed[0].site.Itself(), cannotTell(candidates), true
	}
	only := candidates[0]
	reason = "The difference comes from " + only.String() + "."
	if len(only.Steps) > 0 {
		// A plan does not have the old code either, so an edit from md5(var.a) to sha1(var.a) looks the same.
		reason += " That has changed, or else the code that uses it has."
	}
	return only.blame(), reason, true
}

// Undetermined names the inputs of a count or a for_each that has lost an instance, in a sentence. A plan does not
// have the old value, so nothing tells them apart. It is empty if there is only one input, which a trace can show.
func (s Site) Undetermined(value *eval.Value) string {
	var candidates []candidate
	for _, input := range value.KeyInputs() {
		candidates = append(candidates, candidate{input, s})
	}
	if candidates = lists.DistinctBy(candidates, candidate.String); len(candidates) < 2 {
		return ""
	}
	return cannotTell(candidates)
}

func cannotTell(candidates []candidate) string {
	const mostNamed = 20
	return "The plan does not tell where the difference comes from. The candidates are " +
		diag.Join(diag.AbridgedOf(candidates, mostNamed, "other", candidate.String), "and") + "."
}

// Unknown follows an unknown value back to its cause, and on to the nearest line that the user can edit.
func (s Site) Unknown(value *eval.Value) (Blame, eval.Cause) {
	causes := value.Causes()
	afterApply := slices.IndexFunc(causes, func(cause eval.Cause) bool { return cause.Kind == eval.AfterApply })
	cause := causes[max(afterApply, 0)]
	if len(cause.Steps) == 0 {
		return s.Itself(), cause
	}
	blame := s.Along(cause.Steps)
	if first := cause.Steps[0]; first.Module != nil && first.Module.InPackage() {
		blame = Site{Step: first.Step, Tree: s.Tree, Module: first.Module}.Before(blame)
	}
	return blame, cause
}

func (s Site) ofArgument(part configured) Site { return s.Part(part.name, part.at) }

// A suspect is a value that may have changed, in the argument at a site.
type suspect struct {
	value *eval.Value
	site  Site
}

// A candidate is an input of a suspect. One without steps is the argument's own expression.
type candidate struct {
	eval.Source

	site Site
}

func candidatesOf(suspects []suspect) []candidate {
	var candidates []candidate
	for _, one := range suspects {
		inputs := one.value.Inputs()
		if len(inputs) == 0 {
			inputs = []eval.Source{{Range: one.site.Range}}
		}
		for _, input := range inputs {
			candidates = append(candidates, candidate{input, one.site})
		}
	}
	return lists.DistinctBy(candidates, candidate.String)
}

func (c candidate) String() string {
	name := "the expression itself"
	if len(c.Steps) > 0 {
		name = c.Steps[0].Address
	}
	if at := c.place(); at.Filename != "" {
		return name + " (" + diag.Place(at) + ")"
	}
	return name
}

func (c candidate) place() hcl.Range {
	if c.Range.Filename == "" && len(c.Steps) > 0 {
		return c.Steps[0].Range
	}
	return c.Range
}

func (c candidate) blame() Blame {
	if len(c.Steps) == 0 {
		return c.site.Itself()
	}
	first, blame := c.Steps[0], c.site.Along(c.Steps)
	// No line has the value of an attribute that a provider computes, or of a variable that only the plan knows.
	isWritten := first.Kind != eval.Named || c.Range != first.Range
	if isWritten && c.site.IsUsers(first) {
		blame.Range, blame.Trace[0].Range = c.place(), c.place()
		return blame
	}
	if first.Kind == eval.Defaulted {
		blame.Trace[0].Address = "default of " + first.Address
	}
	blame.Range = c.site.Itself().Range
	return blame
}

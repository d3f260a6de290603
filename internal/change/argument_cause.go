package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// Behind returns a part of an argument of a resource or, where that is absent, all that the block writes for the
// argument.
func Behind(r *snapshot.Resource, name string, part *eval.Value) []*eval.Value {
	if part != nil {
		return []*eval.Value{part}
	}
	var written []*eval.Value
	instance, block := r.Source()
	instance.WalkBody(&block.Body, func(found eval.Evaluated) {
		if found.Name() == name {
			written = append(written, found.Value)
		}
	})
	return written
}

// StepsTo leads to a changed argument of an instance from the line that causes the change. That is a literal outside
// the block which the new value is made from, and the old one was not. A default comes before any other. There are no
// steps if there is no such literal, as where the block itself is written differently.
func (s *Set) StepsTo(one *Instance, changed Argument) []*eval.Step {
	c := s.compared
	if steps := c.newSource(one, changed, (*eval.Value).Contents); steps != nil {
		return steps
	}
	// The conditions take long to search, and are mostly the same for all instances.
	address := one.At.Block() + "." + changed.Name
	steps, isSearched := c.newConditions[address]
	if !isSearched {
		steps = c.newSource(one, changed, (*eval.Value).Sources)
		c.newConditions[address] = steps
	}
	return steps
}

func (c *comparison) newSource(one *Instance, changed Argument, sourcesOf func(*eval.Value) []eval.Source) []*eval.Step {
	oldInstance, _ := one.Before.Source()
	instance, _ := one.After.Source()
	type use struct {
		literal string
		chooses bool
	}
	had, tookDefault := map[use]bool{}, map[string]bool{}
	for _, part := range Behind(one.Before, changed.Name, changed.Before) {
		for _, source := range sourcesOf(part) {
			had[use{literalOf(source, oldInstance.Scope.Module.Config.Files...), source.Chooses}] = true
			if StartsAtDefault(source.Steps) {
				tookDefault[source.Steps[0].Address] = true
			}
		}
	}
	var found *eval.Source
	for _, part := range Behind(one.After, changed.Name, changed.After) {
		for _, source := range sourcesOf(part) {
			if len(source.Steps) == 0 || !c.isRewritten(source.Steps[0]) {
				continue
			}
			// Many literals of a condition read true or false, so only its variable tells that a default is another.
			isOtherDefault := StartsAtDefault(source.Steps) && tookDefault[source.Steps[0].Address] && source.Chooses
			if had[use{literalOf(source, instance.Scope.Module.Config.Files...), source.Chooses}] && !isOtherDefault {
				continue
			}
			// A condition in a calling module mostly decides whether the instance exists, and not its value.
			if source.Chooses && source.Steps[0].Module != instance.Scope.Module && !StartsAtDefault(source.Steps) {
				continue
			}
			if StartsAtDefault(source.Steps) && !source.Chooses {
				return source.Steps
			}
			found = cmp.Or(found, &source)
		}
	}
	return cmp.Or(found, &eval.Source{}).Steps
}

// isRewritten reports whether a step is in a module that is edited, and is no default that stays as it was.
func (c *comparison) isRewritten(step *eval.Step) bool {
	if step.Module == nil || !c.isEdited(step.Module.Address) {
		return false
	}
	if step.Kind != eval.Defaulted {
		return true
	}
	old := c.before.Deployment.Tree.Root
	for _, call := range step.Module.EveryInstance() {
		if old = old.Called(call); old == nil {
			return true
		}
	}
	name := VariableOf(step)
	was, is := old.Config.Variables[name], step.Module.Config.Variables[name]
	return was == nil || was.Required || was.Nullable != is.Nullable ||
		was.Arguments["default"].Code() != is.Arguments["default"].Code()
}

// VariableOf returns the name of the variable whose default a step is.
func VariableOf(step *eval.Step) string { return step.Address[strings.LastIndex(step.Address, ".")+1:] }

// StartsAtDefault reports whether some steps lead from the default of a variable.
func StartsAtDefault(steps []*eval.Step) bool {
	return len(steps) > 0 && steps[0].Kind == eval.Defaulted
}

// literalOf returns the text of a source that is in a module's files. It takes those of the expression that was evaluated.
func literalOf(source eval.Source, files ...*module.File) string {
	if len(source.Steps) > 0 && source.Steps[0].Module != nil {
		files = source.Steps[0].Module.Config.Files
	}
	n := slices.IndexFunc(files, func(file *module.File) bool { return file.Name == source.Range.Filename })
	if n < 0 {
		return ""
	}
	return string(source.Range.SliceBytes(files[n].Source))
}

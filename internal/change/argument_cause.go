package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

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
		return cause{at: changed.block.Range}
	}
	if isDefault(changed.steps) && changed.after.Value == nil {
		return cause{at: changed.block.Range, unsets: true}
	}
	return cause{at: changed.steps[0].Range}
}

// behind returns a part of an argument or, where that is absent, all that the block writes for the argument.
func (i instance) behind(part moves.Part, name string) []moves.Part {
	if part.Value != nil {
		return []moves.Part{part}
	}
	var written []moves.Part
	i.WalkBody(&i.block.Body, func(found eval.Evaluated) {
		if found.Name() == name {
			written = append(written, moves.Part{Value: found.Value, Argument: found.Argument})
		}
	})
	return written
}

// stepsToChange leads from a literal outside the block that the new value is made from, and the old one was not.
// A default comes before any other. There are no steps if there is no such literal.
func (t *transition) stepsToChange(old instance, changed changedArgument) []*eval.Step {
	if steps := t.newSource(old, changed, (*eval.Value).Contents); steps != nil {
		return steps
	}
	// The conditions take long to search, and are mostly the same for all instances.
	steps, isSearched := t.newConditions[changed.address()]
	if !isSearched {
		steps = t.newSource(old, changed, (*eval.Value).Sources)
		t.newConditions[changed.address()] = steps
	}
	return steps
}

func (t *transition) newSource(
	old instance, changed changedArgument, sourcesOf func(*eval.Value) []eval.Source,
) []*eval.Step {
	type use struct {
		literal string
		chooses bool
	}
	had, tookDefault := map[use]bool{}, set{}
	for _, part := range old.behind(changed.before, changed.name) {
		for _, source := range sourcesOf(part.Value) {
			had[use{literalOf(source, part.Argument), source.Chooses}] = true
			if isDefault(source.Steps) {
				tookDefault[source.Steps[0].Address] = true
			}
		}
	}
	var found *eval.Source
	for _, part := range changed.behind(changed.after, changed.name) {
		for _, source := range sourcesOf(part.Value) {
			if len(source.Steps) == 0 || !t.isRewritten(source.Steps[0]) {
				continue
			}
			// Many literals of a condition read true or false, so only its variable tells that a default is another.
			isOtherDefault := isDefault(source.Steps) && tookDefault[source.Steps[0].Address] && source.Chooses
			if had[use{literalOf(source, part.Argument), source.Chooses}] && !isOtherDefault {
				continue
			}
			// A condition in a calling module mostly decides whether the instance exists, and not its value.
			if source.Chooses && source.Steps[0].Module != changed.Scope.Module && !isDefault(source.Steps) {
				continue
			}
			if isDefault(source.Steps) && !source.Chooses {
				return source.Steps
			}
			found = cmp.Or(found, &source)
		}
	}
	return cmp.Or(found, &eval.Source{}).Steps
}

// isRewritten reports whether a step is in a module that the upgrade changes, and is no default that stays as it was.
func (t *transition) isRewritten(step *eval.Step) bool {
	if step.Module == nil || t.report.sectionOf(step.Module.Address) == nil {
		return false
	}
	if step.Kind != eval.Defaulted {
		return true
	}
	old := t.oldRoot
	for _, call := range step.Module.EveryInstance() {
		if old = old.Called(call); old == nil {
			return true
		}
	}
	name := variableOf(step)
	was, is := old.Config.Variables[name], step.Module.Config.Variables[name]
	return was == nil || was.Required || was.Nullable != is.Nullable ||
		codeOf(was.Arguments["default"]) != codeOf(is.Arguments["default"])
}

// variableOf returns the name of the variable whose default a step is.
func variableOf(step *eval.Step) string { return step.Address[strings.LastIndex(step.Address, ".")+1:] }

func isDefault(steps []*eval.Step) bool { return len(steps) > 0 && steps[0].Kind == eval.Defaulted }

// literalOf returns the text of a source that is in a module's files.
func literalOf(source eval.Source, in *module.Argument) string {
	files := []*module.File{in.File}
	if len(source.Steps) > 0 && source.Steps[0].Module != nil {
		files = source.Steps[0].Module.Config.Files
	}
	n := slices.IndexFunc(files, func(file *module.File) bool { return file.Name == source.Range.Filename })
	if n < 0 {
		return ""
	}
	return string(source.Range.SliceBytes(files[n].Source))
}

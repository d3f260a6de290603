// Package explain turns what the evaluator knows of a value into the place and the trace of a diagnostic.
package explain

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Site is where something goes wrong, which can be deep in a downloaded module.
type Site struct {
	// Step ends the trace.
	diag.Step

	Tree   *module.Tree
	Module *module.Module

	isPart bool
}

// Part returns the site of a part of the block at this site, such as the count of aws_subnet.this.
func (s Site) Part(name string, at hcl.Range) Site {
	s.Step, s.isPart = diag.Step{Address: name + " of " + s.Address, Range: at}, true
	return s
}

// InWords names the site inside a sentence: "local.zones", or "the count of aws_subnet.this".
func (s Site) InWords() string {
	if s.isPart {
		return "the " + s.Address
	}
	return s.Address
}

// A Place is a site in all instances of its module.
type Place struct {
	Module *module.Module
	Range  hcl.Range
}

// Place returns what the site has in common with those of other instances.
func (s Site) Place() Place { return Place{s.Module, s.Range} }

// A Blame is a line that the user can edit, and the way from there to a site.
type Blame struct {
	// Range is zero for a value that is in no file. The first step then names the option or the environment variable.
	Range hcl.Range
	// Trace is empty where the line is the site itself.
	Trace []diag.Step
	// Given is set where the line gives a value to a variable, or is in a file of data.
	Given bool
	// Hidden is set where the line must not be printed.
	Hidden bool
}

// Apply returns the diagnostic with this place and trace.
func (b Blame) Apply(found diag.Diagnostic) diag.Diagnostic {
	found.Range, found.Trace, found.HideSource = b.Range, b.Trace, b.Hidden
	return found
}

// A closeness says how surely a source is what the user has to change. Lower is surer.
type closeness int

const (
	assigned closeness = iota
	passed
	defaulted
	// Any further source is worth naming only where the site itself cannot be edited.
	chosenByUser
	usersOwn
	foreign
)

// Value blames the line where the user wrote a value that fails at the site. That is a variables file, an option or a
// file of data; else an argument of a module block; else a root variable's default; else the site or its module block.
// Of equally good sources, one that has passed the step with the address through comes first.
func (s Site) Value(value *eval.Value, through string) Blame {
	limit := chosenByUser
	if s.Module.InPackage() {
		limit = foreign
	}
	return s.closest(value, through, limit)
}

// Source blames the user's line that has the most to do with a value, even where the site is the user's too.
func (s Site) Source(value *eval.Value) Blame { return s.closest(value, "", foreign) }

// closest blames the closest source of a value, if that is closer than a limit, and otherwise the site.
func (s Site) closest(value *eval.Value, through string, limit closeness) Blame {
	best, rank := eval.Source{}, foreign*2
	sources := value.EachSource()
	if limit <= chosenByUser {
		// What only chose the value cannot be blamed then, and for each instance that can be all of a for_each.
		sources = value.EachContent()
	}
	for source := range sources {
		candidate := s.closenessOf(source) * 2
		isThrough := func(step *eval.Step) bool { return step.Address == through }
		if through != "" && !slices.ContainsFunc(source.Steps, isThrough) {
			candidate++
		}
		if candidate < rank {
			best, rank = source, candidate
		}
		if rank == assigned*2 {
			break
		}
	}
	if rank >= limit*2 {
		return s.Itself()
	}

	return s.from(best)
}

// Nearest blames the user's line that last had a say in a string or a number. For a zone that is only passed on, that
// is where it is written. For cidrsubnet(var.cidr, 8, 3) it is that call, as var.cidr may well be right.
func (s Site) Nearest(value *eval.Value) Blame {
	if !value.Type().IsPrimitiveType() {
		return s.Value(value, "")
	}
	for source := range value.EachContent() {
		if len(source.Steps) == 0 && !s.Module.InPackage() {
			break
		}
		if s.closenessOf(source) != foreign {
			return s.from(source)
		}
	}
	return s.Itself()
}

// from blames a source that has steps.
func (s Site) from(source eval.Source) Blame {
	blame := s.Along(source.Steps)
	blame.Given = s.closenessOf(source) < chosenByUser
	if source.Range.Filename != "" {
		blame.Range = source.Range
		blame.Trace[0].Range = source.Range
	}
	return blame
}

func (s Site) closenessOf(source eval.Source) closeness {
	if len(source.Steps) == 0 || !s.IsUsers(source.Steps[0]) {
		return foreign
	}
	first := source.Steps[0]
	isPassed := slices.ContainsFunc(source.Steps, func(step *eval.Step) bool { return step.Kind == eval.Passed })
	switch {
	case source.Chooses && (first.Kind != eval.Named || isPassed):
		return chosenByUser
	case source.Chooses:
		return foreign
	case first.Kind == eval.Assigned || first.Kind == eval.Read:
		return assigned
	case first.Kind == eval.Defaulted:
		return defaulted
	case isPassed:
		return passed
	}
	return usersOwn
}

// IsUsers reports whether the user can edit the line of a step.
func (s Site) IsUsers(step *eval.Step) bool {
	if step.Kind == eval.Read {
		path := module.Absolute(s.Tree.WorkDir, filepath.FromSlash(step.Range.Filename))
		return !module.IsBelow(s.Tree.DataDir(), path)
	}
	return step.Module == nil || !step.Module.InPackage()
}

// Along blames the first of some steps, of which there must be one, and follows them to the site.
func (s Site) Along(steps []*eval.Step) Blame {
	blame := Blame{Range: steps[0].Range}
	for _, step := range steps {
		blame.Trace = append(blame.Trace, step.Step)
		blame.Hidden = blame.Hidden || step.Secret
	}
	if assignment := steps[0].Assignment; assignment != nil && assignment.Option() != "" {
		blame.Trace[0].Address = assignment.Option()
	}
	blame.Hidden = blame.Hidden || steps[0].Kind == eval.Assigned || steps[0].Kind == eval.Read
	blame.Trace = append(blame.Trace, s.Step)
	return blame
}

// Before returns a blame whose trace begins at the site, moved on to the user's module block that leads there.
func (s Site) Before(blame Blame) Blame {
	own := s.Itself()
	if len(own.Trace) > 0 {
		blame.Range, blame.Trace = own.Range, append(own.Trace[:len(own.Trace)-1], blame.Trace...)
	}
	return blame
}

// Itself blames the site or, where that is downloaded, the user's module block that leads to it.
func (s Site) Itself() Blame {
	if !s.Module.InPackage() {
		return Blame{Range: s.Range}
	}
	trace := []diag.Step{s.Step}
	for mod := s.Module; mod.Parent != nil && mod.InPackage(); mod = mod.Parent {
		trace = append(trace, diag.Step{Address: mod.Address, Range: mod.Call.Range})
	}
	slices.Reverse(trace)
	return Blame{Range: trace[0].Range, Trace: trace}
}

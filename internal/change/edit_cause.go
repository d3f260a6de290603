package change

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// mostSources bounds the search behind one value. Each instance of a block can be chosen by all of a large for_each.
const mostSources = 300

// Blame returns the edited line that causes what becomes of an instance, and the way from there. It is for a comparison
// whose sides read their files under the same names, as two revisions of a repository do.
func (s *Set) Blame(one *Instance) explain.Blame {
	c := s.compared
	blame, isKnown := c.blames[one]
	if !isKnown {
		// A cycle that leads back here finds this placeholder, and ends.
		c.blames[one] = explain.Blame{Range: s.After.UsersBlock(one.At)}
		blame = c.blame(one)
		c.blames[one] = blame
	}
	return blame
}

// BlameBlock is Blame for a block whose instances are undecided.
func (s *Set) BlameBlock(undecided Undecided) explain.Blame {
	if one := s.compared.standIns[undecided.At.String()]; one != nil && one.Decisive() != nil {
		return s.Blame(one)
	}
	arrival, _ := s.compared.inventory.Destination(undecided.At)
	return s.compared.blameExistence(undecided.At, arrival)
}

func (c *comparison) blame(one *Instance) explain.Blame {
	decisive := one.Decisive()
	switch {
	case decisive != nil:
		return c.blameArgument(one, *decisive)
	case one.Loss != nil && one.Loss.Removal != nil:
		return c.inUsersFiles(one.At, one.Loss.Removal.Declared)
	case one.by != nil:
		return c.inUsersFiles(one.At, one.by.Declared)
	case one.Before == nil:
		return c.blameExistence(one.At, one.At)
	}
	return c.blameExistence(one.Before.At, one.At)
}

// inUsersFiles blames a block on the way to an address or, if that is downloaded, the version that has brought it.
func (c *comparison) inUsersFiles(at addrs.Address, place hcl.Range) explain.Blame {
	mod := c.After.Deployment.Tree.Root
	for _, step := range at {
		if mod.Called(step) == nil || slices.ContainsFunc(mod.Config.Files, func(file *module.File) bool { return file.Name == place.Filename }) {
			break
		}
		mod = mod.Called(step)
	}
	return c.atVersion(mod, explain.Blame{Range: place, Trace: []diag.Step{{Address: at.String(), Range: place}}})
}

func (c *comparison) blameArgument(one *Instance, argument Argument) explain.Blame {
	instance, block := one.After.Source()
	at := one.After.Place(argument.Name)
	if triggers := block.Argument("lifecycle", argument.Name); triggers != nil {
		at = triggers.Range
	}
	site := c.After.Deployment.Site(instance.Scope.Module, one.Address, block.Range).Part(argument.Name, at)
	// A reference to an object that is new has been written somewhere. One to an object that is replaced need not have.
	if argument.Upstream == nil || argument.Upstream.Before == nil && argument.Deferred == "" {
		was, is := Behind(one.Before, argument.Name, argument.Before), Behind(one.After, argument.Name, argument.After)
		if blame, isFound := c.blameEdit(site, one.Before.Place(argument.Name), was, is); isFound || argument.Upstream == nil {
			return blame
		}
	}
	blame := c.Blame(argument.Upstream)
	blame.Trace = slices.Clone(blame.Trace)
	if argument.Deferred != "" {
		if data := c.After.Deployment.Root.Locate(addrs.Parse(argument.Deferred)); data.Block != nil {
			blame.Trace = append(blame.Trace, diag.Step{Address: argument.Deferred, Range: data.Block.Range})
		}
	}
	blame.Trace = append(blame.Trace, site.Step)
	return blame
}

// blameExistence is for an instance that only one side has, or a block whose instances are not known on one.
func (c *comparison) blameExistence(oldAt, newAt addrs.Address) explain.Blame {
	was, is := c.before.Deployment.Root.Locate(oldAt), c.After.Deployment.Root.Locate(newAt)
	// The side that lacks the instance tells at which block its address stops.
	if stop := max(len(was.Rest), len(is.Rest)) - 1; stop < min(len(oldAt), len(newAt)) {
		was, is = c.before.Deployment.Root.Locate(oldAt[:len(oldAt)-stop]), c.After.Deployment.Root.Locate(newAt[:len(newAt)-stop])
	}
	site := c.After.Deployment.Site(is.Scope.Module, is.Scope.AddressOf(is.Rest[0].Symbol.String()), hcl.Range{})
	var oldPlace hcl.Range
	if was.Block != nil {
		oldPlace = was.Block.Range
	}
	if is.Block == nil {
		line, _, _ := c.removed(oldPlace)
		return c.atVersion(site.Module, explain.Blame{Range: line, Hidden: true})
	}
	if site.Range = is.Block.Range; was.Block == nil {
		return c.atVersion(site.Module, explain.Blame{Range: site.Range, Trace: []diag.Step{site.Step}})
	}
	if repetition := is.Expansion.Argument; repetition != nil {
		site = site.Part(repetition.Name, repetition.Range)
	}
	if repetition := was.Expansion.Argument; repetition != nil {
		oldPlace = repetition.Range
	}
	decidedBy := func(at eval.Location) []*eval.Value {
		values := []*eval.Value{at.Expansion.Value}
		if at.Instance != nil {
			values = []*eval.Value{at.Instance.Existence()}
		}
		// All that a module block passes counts where guard lacks the module.
		if call := at.Scope.Module.Config.Calls[at.Rest[0].Name]; at.Rest[0].IsCall() && at.Instance != nil && at.Inside() == nil {
			for _, argument := range call.SortedArguments() {
				if argument.Evaluated {
					values = append(values, at.Instance.Argument(argument).Value)
				}
			}
		}
		return values
	}
	blame, isFound := c.blameEdit(site, oldPlace, decidedBy(was), decidedBy(is))
	if call := is.Scope.Module.Config.Calls[is.Rest[0].Name]; !isFound && is.Rest[0].IsCall() && !site.Module.InPackage() {
		return explain.Blame{Range: c.versionOf(call)}
	}
	return blame
}

// blameEdit finds the edit that makes some old values the new ones at a site. Without one, it blames the site. It takes,
// in this order: a literal that is new, one that is gone, and an edited line that the new values pass through.
func (c *comparison) blameEdit(site explain.Site, oldPlace hcl.Range, was, is []*eval.Value) (blame explain.Blame, isFound bool) {
	old, current := sourcesOf(was), sourcesOf(is)
	keyOf := func(source eval.Source, lines func(*editedFile) []string) [2]string {
		key := [2]string{"", textAt(lines(c.fileNamed(source.Range.Filename)), source.Range)}
		if len(source.Steps) > 0 {
			key[0] = source.Steps[0].Address
		}
		return key
	}
	before, after := func(f *editedFile) []string { return f.before }, func(f *editedFile) []string { return f.after }
	had, has := map[[2]string]bool{}, map[[2]string]bool{}
	for _, source := range old {
		had[keyOf(source, before)] = true
	}
	for _, source := range current {
		key := keyOf(source, after)
		has[key] = true
		if line, isEdited := c.added(source.Range); isEdited && !had[key] && line == source.Range {
			return c.along(site, source.Steps, line), true
		}
	}
	for _, source := range old {
		isGone := !has[keyOf(source, before)] || lastLineOf(source.Range) > source.Range.Start.Line
		if line, isEdited, isRewritten := c.removed(source.Range); isEdited && isGone {
			return c.fromRemoved(site, source.Steps, line, isRewritten), true
		}
	}

	var ways [][]*eval.Step
	for _, source := range current {
		if line, isEdited := c.added(source.Range); isEdited && line != source.Range {
			return c.along(site, source.Steps, line), true
		}
		ways = append(ways, source.Steps)
	}
	if line, isEdited := c.added(site.Range); isEdited {
		return c.along(site, nil, line), true
	}
	for _, value := range is {
		for _, cause := range value.Causes() {
			ways = append(ways, cause.Steps)
		}
	}
	for _, steps := range ways {
		for i, step := range steps {
			if line, isEdited := c.added(step.Range); isEdited {
				return c.along(site, steps[i:], line), true
			}
		}
	}
	if line, isEdited, isRewritten := c.removed(oldPlace); isEdited {
		return c.fromRemoved(site, nil, line, isRewritten), true
	}
	// A module block no longer passes the value.
	for _, source := range old {
		for i, step := range source.Steps {
			if line, isEdited, isRewritten := c.removed(step.Range); isEdited {
				return c.fromRemoved(site, source.Steps[i:], line, isRewritten), true
			}
		}
	}
	return site.Itself(), false
}

// sourcesOf returns the nearest sources of some values that are in any file.
func sourcesOf(values []*eval.Value) []eval.Source {
	var sources []eval.Source
	for _, value := range values {
		for source := range value.EachSource() {
			if len(sources) == mostSources {
				return sources
			} else if source.Range.Filename != "" {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

// along blames a line in the first of some steps or, if there are none, in the site.
func (c *comparison) along(site explain.Site, steps []*eval.Step, line hcl.Range) explain.Blame {
	if len(steps) == 0 {
		return c.atVersion(site.Module, explain.Blame{Range: line, Trace: []diag.Step{site.Step}})
	}
	blame := site.Along(steps)
	blame.Range, blame.Trace[0].Range = line, line
	if StartsAtDefault(steps) {
		blame.Trace[0].Address = "default of " + blame.Trace[0].Address
	}
	if site.IsUsers(steps[0]) {
		return blame
	}
	return c.atVersion(cmp.Or(steps[0].Module, site.Module), blame)
}

// fromRemoved is along for the steps of the old side. Their lines are not those of today's files, so only the first is shown.
func (c *comparison) fromRemoved(site explain.Site, steps []*eval.Step, line hcl.Range, isRewritten bool) explain.Blame {
	blame, mod := explain.Blame{Range: line, Trace: []diag.Step{site.Step}, Hidden: !isRewritten || len(steps) > 0}, site.Module
	if len(steps) > 0 {
		blame.Trace = slices.Insert(blame.Trace, 0, diag.Step{Address: "the old " + steps[0].Address, Range: line})
		if site.IsUsers(steps[0]) {
			return blame
		}
	}
	return c.atVersion(mod, blame)
}

// atVersion moves a blame in a downloaded module to the line of the user's that chooses its version.
func (c *comparison) atVersion(mod *module.Module, blame explain.Blame) explain.Blame {
	for mod.Parent != nil && mod.Parent.InPackage() {
		mod = mod.Parent
	}
	if !mod.InPackage() || mod.Parent == nil {
		return blame
	}
	at := c.versionOf(mod.Call)
	return explain.Blame{Range: at, Trace: slices.Insert(blame.Trace, 0, diag.Step{Address: "version of " + mod.Address, Range: at})}
}

// versionOf returns the argument that says which package a module block calls.
func (c *comparison) versionOf(call *module.Call) hcl.Range {
	if _, isEdited := c.added(call.RangeOf("source")); isEdited || call.Arguments["version"] == nil {
		return call.RangeOf("source")
	}
	return call.RangeOf("version")
}

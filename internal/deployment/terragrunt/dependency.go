package terragrunt

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// OutputsOf returns the outputs of the unit in a folder, or nil if they cannot be worked out.
type OutputsOf func(dir string) *eval.Outputs

// dependencies has those of the merged files. An included file that is not merged has its own too.
func (c *config) dependencies() *name {
	all := &name{parts: map[string]*name{}}
	for _, dependency := range slices.Concat(c.ownBlocks("dependency"), c.top.blocks("dependency")) {
		var outputs *eval.Value
		parts := map[string]*name{"outputs": {value: func() *eval.Value {
			if outputs == nil {
				outputs = c.outputs(dependency)
			}
			return outputs
		}}}
		for _, attribute := range []string{"config_path", "enabled", "mock_outputs"} {
			parts[attribute] = &name{value: func() *eval.Value { return dependency.get(attribute) }}
		}
		all.parts[dependency.label()] = &name{parts: parts}
	}
	return all
}

// outputs returns what a dependency gives once the other unit is applied. Its mocks count only where Terragrunt never
// asks for the real outputs, since a mock with a misspelt name is just what hides the mistake until then.
func (c *config) outputs(dependency *block) *eval.Value {
	address := "dependency." + dependency.label()
	enabled, skipped := dependency.get("enabled"), dependency.get("skip_outputs")
	switch {
	case !enabled.IsKnown() || !skipped.IsKnown():
		return eval.Derived(cty.DynamicVal, enabled, skipped, eval.Unknown(address, "may be switched off", dependency.TypeRange))
	case is(enabled, "false") || is(skipped, "true"):
		mocks := null()
		for layer := dependency.setting("mock_outputs"); layer != nil; layer = layer.under.setting("mock_outputs") {
			if lower := layer.get("mock_outputs"); mocks.IsNull() {
				mocks = lower
			} else {
				mocks = deepMerge(lower, mocks)
			}
		}
		return mocks.Named(address+".outputs", dependency.rangeOf("mock_outputs")).Assuming(enabled.Basis() | skipped.Basis())
	}
	if dir := c.unitAt(dependency.get("config_path")); dir != "" && c.outputsOf != nil {
		if outputs := c.outputsOf(dir); outputs != nil {
			return outputs.Read(address, dependency.TypeRange).Named(address+".outputs", dependency.TypeRange)
		}
	}
	return eval.Unknown(address, "is a unit whose module guard has not read", dependency.TypeRange)
}

// unitAt returns the folder of the unit that a path names, by that folder or by its file. It is "" if there is none.
func (c *config) unitAt(path *eval.Value) string {
	written, isKnown := text(path)
	dir := module.Absolute(c.base(), written)
	if dir == c.fileIn(filepath.Dir(dir)) {
		dir = filepath.Dir(dir)
	}
	if !isKnown || c.fileIn(dir) == "" {
		return ""
	}
	return host.RealPath(c.files, dir)
}

// absentDependencies returns a note for each dependency whose path leads nowhere. It is no error, as a stack or a script
// may make that folder before Terragrunt runs.
func (c *config) absentDependencies() (notes diag.Diagnostics) {
	for _, dependency := range c.blocks("dependency") {
		path, isKnown := text(dependency.get("config_path"))
		if isKnown && !is(dependency.get("enabled"), "false") && !c.exists(module.Absolute(c.base(), path)) {
			notes = append(notes, diag.FromText(diag.CodeUndecided, diag.Note, "Guard cannot find the unit of dependency."+
				dependency.label()+"\nThere is no such folder, so its outputs are not checked. Terragrunt may fail here too.").
				At(dependency.rangeOf("config_path")))
		}
	}
	return notes
}

// A need is a unit that must be applied before another.
type need struct {
	diag.Step

	dir string
	// stopsPlan is false where only a run of several units minds a cycle, or where the real run may not have the need.
	stopsPlan bool
}

func (c *config) needs() []need {
	var needs []need
	add := func(path *eval.Value, step diag.Step, stopsPlan bool) {
		if dir := c.unitAt(path); dir != "" {
			needs = append(needs, need{step, dir, stopsPlan && path.Basis() == 0})
		}
	}
	for _, dependency := range c.blocks("dependency") {
		if enabled := dependency.get("enabled"); enabled.IsKnown() && !is(enabled, "false") {
			step := diag.Step{Address: "dependency." + dependency.label(), Range: dependency.rangeOf("config_path")}
			add(dependency.get("config_path"), step, enabled.Basis() == 0)
		}
	}
	for _, layer := range c.layers() {
		for _, list := range layer.ownBlocks("dependencies") {
			for _, path := range list.get("paths").Elements() {
				add(path, diag.Step{Address: "dependencies", Range: list.rangeOf("paths")}, false)
			}
		}
	}
	return needs
}

// A cycleSearch remembers the units from which no cycle can be reached, so that a long chain is walked once.
type cycleSearch struct {
	sync.Mutex

	isClear map[string]bool
}

// cycleThrough returns the needs that lead from a unit back to it, or nil.
func (r *Reader) cycleThrough(start string) []need {
	r.cycles.Lock()
	defer r.cycles.Unlock()
	if r.cycles.isClear == nil {
		r.cycles.isClear = map[string]bool{}
	}
	isClear, seen := r.cycles.isClear, map[string]bool{start: true}
	var from func(dir string) []need
	from = func(dir string) []need {
		outline, leadsToNone := r.Outline(dir), true
		if outline != nil {
			for _, next := range outline.needs {
				if next.dir == start {
					return []need{next}
				}
				if !isClear[next.dir] && !seen[next.dir] {
					seen[next.dir] = true
					if way := from(next.dir); way != nil {
						return append(way, next)
					}
				}
				leadsToNone = leadsToNone && isClear[next.dir]
			}
		}
		isClear[dir] = leadsToNone
		return nil
	}
	way := from(start)
	slices.Reverse(way)
	return way
}

// cycle describes a cycle from its first unit, whichever of them is asked, so that all have the same finding.
func (r *reading) cycle() (found diag.Diagnostic, exists bool) {
	way := r.cycleThrough(r.dir)
	if way == nil {
		return found, false
	}
	first := slices.Index(way, slices.MinFunc(way, func(a, b need) int { return module.ComparePlaces(a.Range, b.Range) }))
	way = slices.Concat(way[first:], way[:first])
	found = diag.Errorf(CodeCycle, "Units depend on each other\nTerragrunt cannot tell which comes first. "+
		"Remove one of the dependencies, or move what they share to a unit of its own.").At(way[0].Range)
	for _, step := range way {
		found.Trace = append(found.Trace, step.Step)
	}
	return errorIf(!slices.ContainsFunc(way, func(step need) bool { return !step.stopsPlan }), found), true
}

package patch

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
)

// A plan is all that some patches make of the modules as their authors wrote them. It is the same for the same input.
type plan struct {
	patches   []*Patch
	polyfills []string
	testRuns  []string
	// files is sorted by name.
	files []File
}

// A planner works out a plan. It reads the modules, and writes nothing.
type planner struct {
	modulesDir string
	polyfills  []string
	graphs     map[*module.Tree]*graph.Graph
	// folders is in the order of the trees' modules.
	folders []*folder
	byDir   map[string]*folder
	// linked has the files that a module reads through a symbolic link.
	linked map[string]bool

	matches []match
	targets []graph.Resource
	changes map[graph.Resource]*change
	// callPatches has the patches that target each module call.
	callPatches map[*module.Module][]*Patch

	found diag.Diagnostics
	seen  map[string]bool
}

// report leaves out repeats, which come from the instances of a block and from the copies for test runs.
func (p *planner) report(found ...diag.Diagnostic) {
	for _, d := range found {
		if !p.seen[d.Message()] {
			p.seen[d.Message()], p.found = true, append(p.found, d)
		}
	}
}

func (p *planner) folderOf(mod *module.Module) *folder { return p.byDir[mod.Config.Dir] }

// makePlan takes the configuration's own tree, followed by those of test runs. There is no plan if there is an error.
func makePlan(authored []*module.Tree, patches []*Patch, polyfills []string) (*plan, diag.Diagnostics) {
	if damaged := checkUndamaged(authored); len(damaged) > 0 {
		return nil, damaged
	}
	// The diffs come first, and the other arguments see the modules as those leave them.
	trees, files := make([]*module.Tree, len(authored)), map[string]File{}
	for i, tree := range authored {
		changed, changedFiles, problems := applyDiffs(tree, patches)
		if len(problems) > 0 {
			return nil, problems
		}
		trees[i] = changed
		maps.Copy(files, changedFiles)
		for _, patch := range patches {
			if patch.TestRun == tree.Root.Key {
				patch.tree = changed
			}
		}
	}

	made, found := planEdits(trees, patches, polyfills)
	if made == nil {
		return nil, found
	}
	if len(made.patches) < len(patches) && len(files) > 0 {
		// A patch that does not fit a test run is left out, and so must its diff be.
		again, problems := makePlan(authored, made.patches, polyfills)
		if again == nil {
			return nil, problems
		}
		return again, found
	}
	for _, file := range made.files {
		if earlier, hasDiff := files[file.Path]; hasDiff {
			file.Original, file.Mode = earlier.Original, earlier.Mode
		}
		files[file.Path] = file
	}
	made.files = slices.DeleteFunc(slices.Collect(maps.Values(files)), func(file File) bool {
		return bytes.Equal(file.Original, file.Patched) && (file.Original == nil) == (file.Patched == nil)
	})
	slices.SortFunc(made.files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return made, found
}

// planEdits plans all but the diffs.
func planEdits(trees []*module.Tree, patches []*Patch, polyfills []string) (*plan, diag.Diagnostics) {
	p := newPlanner(trees, polyfills)
	made := &plan{patches: p.merge(patches), polyfills: polyfills, testRuns: testRunKeys(trees)}
	if p.found.HasErrors() {
		return nil, p.found
	}

	made.files = p.edit()
	contents := map[string][]byte{}
	for _, file := range made.files {
		p.checkWritable(p.byDir[filepath.Dir(file.Path)], file)
		contents[file.Path] = file.Patched
	}
	for _, tree := range trees {
		if !p.found.HasErrors() && len(contents)+len(p.targets) > 0 {
			p.checkConsequences(tree, contents)
		}
	}
	if p.found.HasErrors() {
		return nil, p.found
	}
	return made, p.found
}

// edit returns the files that the merged patches edit or generate.
func (p *planner) edit() []File {
	p.editResources()
	p.hideAddedOutputs()
	for _, in := range p.folders {
		p.rewriteCalls(in)
		p.replaceConstraints(in)
	}

	// Checking and formatting the new text is most of the work, and concerns one folder only.
	files, errs := make([][]File, len(p.folders)), make([]error, len(p.folders))
	roots.InParallel(p.folders, func(i int, in *folder) { files[i], errs[i] = in.files() })
	for _, err := range errs {
		if err != nil {
			p.report(diag.FromError(err))
		}
	}
	return slices.Concat(files...)
}

// merge works out what the patches together ask of each target, and returns those that can be applied.
func (p *planner) merge(patches []*Patch) []*Patch {
	applicable := p.matchAll(patches)
	if p.found.HasErrors() {
		return nil
	}
	for _, found := range p.matches {
		p.addChanges(found)
		p.warnOfNoEffect(found)
		for _, call := range found.calls {
			p.callPatches[call] = append(p.callPatches[call], found.patch)
		}
	}
	for _, target := range p.targets {
		p.checkChange(target)
	}
	return applicable
}

func newPlanner(trees []*module.Tree, polyfills []string) *planner {
	p := &planner{
		modulesDir: module.ModulesDir(trees[0].WorkDir), polyfills: polyfills,
		graphs: map[*module.Tree]*graph.Graph{}, byDir: map[string]*folder{}, linked: map[string]bool{},
		changes: map[graph.Resource]*change{}, callPatches: map[*module.Module][]*Patch{}, seen: map[string]bool{},
	}
	for _, tree := range trees {
		p.graphs[tree] = graph.New(tree, graph.Traits{})
		for _, mod := range tree.Modules {
			if p.folderOf(mod) == nil {
				p.byDir[mod.Config.Dir] = newFolder(tree.WorkDir, mod)
				p.folders = append(p.folders, p.folderOf(mod))
				p.noteLinks(mod)
			}
			p.folderOf(mod).modules = append(p.folderOf(mod).modules, mod)
		}
	}
	return p
}

func (p *planner) noteLinks(mod *module.Module) {
	for _, file := range mod.Config.Files {
		if target := module.RealPath(file.Path); target != file.Path {
			p.linked[target] = true
		}
	}
}

// matchAll returns the patches that can be applied. One that does not fit a test run is left out with a warning.
func (p *planner) matchAll(patches []*Patch) []*Patch {
	var applicable []*Patch
	for _, patch := range patches {
		matches, problems := patch.match(p.graphs[patch.tree])
		if len(problems) > 0 {
			p.report(inTestRun(patch.tree, problems)...)
			continue
		}
		var targets []graph.Resource
		var calls []*module.Module
		for _, found := range matches {
			targets, calls = append(targets, found.targets...), append(calls, found.calls...)
		}
		p.checkRemoved(patch, targets)
		p.checkRequirements(patch, calls)

		matched := lists.Map(targets, graph.Resource.Address)
		for _, call := range calls {
			matched = append(matched, call.Address)
		}
		patch.matched = sortedOnce(matched)
		p.matches, applicable = append(p.matches, matches...), append(applicable, patch)
	}
	return applicable
}

// inTestRun turns the problems of a module under test into warnings. That test fails, but plans need not.
func inTestRun(tree *module.Tree, problems diag.Diagnostics) diag.Diagnostics {
	if tree.Root.Key == "" {
		return problems
	}
	problems = problems.AsWarnings()
	for i := range problems {
		problems[i].Summary = "The modules of " + tree.Root.Key + " are not patched: " + problems[i].Summary
	}
	return problems
}

func testRunKeys(trees []*module.Tree) []string {
	return lists.Map(trees[1:], func(tree *module.Tree) string { return tree.Root.Key })
}

// editResources edits each resource block once, however many calls share it.
func (p *planner) editResources() {
	type resourceBlock struct {
		folder *folder
		symbol addrs.Symbol
	}
	var firstTargets []graph.Resource
	dependencies := map[resourceBlock][]string{}
	for _, target := range p.targets {
		shared := resourceBlock{p.folderOf(target.Module), target.Symbol}
		if _, seen := dependencies[shared]; !seen {
			firstTargets = append(firstTargets, target)
		}
		dependencies[shared] = append(dependencies[shared], p.route(target)...)
	}
	for _, target := range firstTargets {
		entries := dependencies[resourceBlock{p.folderOf(target.Module), target.Symbol}]
		p.editResource(target, sortedOnce(entries))
	}
}

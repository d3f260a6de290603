package patch

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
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

	matches    []match
	targets    []graph.Resource
	changes    map[graph.Resource]*change
	polyfilled map[*module.Module]*Patch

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
func makePlan(trees []*module.Tree, patches []*Patch, polyfills []string) (*plan, diag.Diagnostics) {
	p := newPlanner(trees, polyfills)
	made := &plan{patches: p.matchAll(patches), polyfills: polyfills, testRuns: testRunKeys(trees)}
	if p.found.HasErrors() {
		return nil, p.found
	}
	for _, found := range p.matches {
		p.addChanges(found)
		p.warnOfNoEffect(found)
		for _, call := range found.calls {
			p.polyfilled[call] = found.patch
		}
	}
	for _, target := range p.targets {
		p.checkChange(target)
	}
	if p.found.HasErrors() {
		return nil, p.found
	}

	p.editResources()
	p.hideAddedOutputs()
	contents := map[string][]byte{}
	for _, in := range p.folders {
		p.rewriteCalls(in)
		for _, file := range in.files() {
			p.checkWritable(in, file)
			made.files, contents[file.Path] = append(made.files, file), file.Patched
		}
	}
	slices.SortFunc(made.files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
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

func newPlanner(trees []*module.Tree, polyfills []string) *planner {
	p := &planner{
		modulesDir: module.ModulesDir(trees[0].WorkDir), polyfills: polyfills,
		graphs: map[*module.Tree]*graph.Graph{}, byDir: map[string]*folder{}, linked: map[string]bool{},
		changes: map[graph.Resource]*change{}, polyfilled: map[*module.Module]*Patch{}, seen: map[string]bool{},
	}
	for _, tree := range trees {
		p.graphs[tree] = graph.New(tree, graph.Traits{})
		for _, mod := range tree.Modules {
			if p.folderOf(mod) == nil {
				p.byDir[mod.Config.Dir] = newFolder(tree.WorkDir, mod)
				p.folders = append(p.folders, p.folderOf(mod))
				p.inspectFiles(mod)
			}
			p.folderOf(mod).modules = append(p.folderOf(mod).modules, mod)
		}
	}
	return p
}

// inspectFiles notes links, and refuses a file that has guard's edits although the record does not know it as it is.
func (p *planner) inspectFiles(mod *module.Module) {
	own := generatedNames(p.folderOf(mod).id)
	for _, file := range mod.Config.Files {
		if target := module.RealPath(file.Path); target != file.Path {
			p.linked[target] = true
		}
		// The package's author may have published a file that guard generated for a root module of theirs.
		isForeign := record.IsGenerated(file.Path) && !slices.Contains(own[:], filepath.Base(file.Path))
		if _, installed := module.InstalledName(p.modulesDir, file.Path); installed && !isForeign && hasGuardsMark(file.Content) {
			p.report(editedByHand(file.Name).About(mod.Address))
		}
	}
}

func hasGuardsMark(content []byte) bool {
	return bytes.Contains(content, []byte(record.EditedMark)) || bytes.HasPrefix(content, []byte(record.GeneratedMark))
}

func editedByHand(name string) diag.Diagnostic {
	return diag.Errorf(record.CodeDamaged, "%s has changed since guard patched it\n"+
		"Guard cannot tell its own edits from the others, and leaves the file alone. Save what you need of it. %s "+
		"If the file comes back like this, the package was published with guard's marks in it: ask its author to remove them.",
		name, record.ReinstallAdvice)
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
		matched := map[string]bool{}
		for _, found := range matches {
			for _, target := range found.targets {
				matched[target.Address()] = true
			}
			for _, call := range found.calls {
				matched[call.Address] = true
			}
		}
		patch.matched = slices.Sorted(maps.Keys(matched))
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
	var keys []string
	for _, tree := range trees[1:] {
		keys = append(keys, tree.Root.Key)
	}
	return keys
}

// editResources edits each resource block once, however many calls share it.
func (p *planner) editResources() {
	type resourceBlock struct {
		folder *folder
		symbol module.Symbol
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
		p.editResource(target, slices.Compact(slices.Sorted(slices.Values(entries))))
	}
}

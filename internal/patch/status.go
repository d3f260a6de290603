package patch

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
)

const runAdvice = "Run this in the root module, with the same variables and TF_DATA_DIR as the plan:\n  guard patch"

// A Status says whether the installed files are exactly the originals with the recorded patches applied.
// It needs no values of variables, so a plan can work it out.
type Status struct {
	// Problems has only errors. It is empty where nothing is patched.
	Problems diag.Diagnostics

	tree    *module.Tree
	patches []*Patch
}

// Inspect applies the recorded patches again, in memory, and compares the result with the files. That also proves their
// orders anew. The tree is the working directory's, as its authors wrote it.
func Inspect(tree *module.Tree) *Status {
	status, _ := statuses.Get(tree, func() (*Status, error) { return inspect(tree), nil })
	return status
}

// statuses lets the lock and every guard_patch block of a plan share one inspection.
var statuses cache.Cache[*module.Tree, *Status]

func inspect(tree *module.Tree) *Status {
	status := &Status{tree: tree}
	recorded := tree.Patches()
	if recorded == nil {
		return status
	}
	if !recorded.Complete {
		status.Problems = diag.Diagnostics{outdated("The last run of guard patch did not finish",
			"Some files may be patched and others not.")}
		return status
	}
	trees := withTestRuns(tree)
	if !slices.Equal(testRunKeys(trees), recorded.TestRuns) {
		status.Problems = diag.Diagnostics{outdated("The modules of a test run are not patched",
			"The installed test runs have changed since guard patch ran.")}
		return status
	}
	if status.patches, status.Problems = stillDeclared(trees, recorded.Patches); len(status.Problems) > 0 {
		return status
	}

	wanted, found := makePlan(trees, status.patches, recorded.Polyfills)
	if wanted != nil {
		_, status.Problems = compare(trees, wanted)
	}
	for _, problem := range found {
		if problem.Severity.IsError() {
			// The advice on a damaged module ends with guard init, which patches too.
			if problem.Code != record.CodeDamaged {
				problem.Detail += "\n\nWhen that is fixed, run guard patch."
			}
			status.Problems = append(status.Problems, problem)
		}
	}
	return status
}

func outdated(summary, cause string) diag.Diagnostic {
	return diag.Errorf(CodeOutdated, "%s\n%s %s", summary, cause, runAdvice)
}

// stillDeclared finds the block of each recorded patch. A block that depends on variables could declare any patch.
func stillDeclared(trees []*module.Tree, recorded []record.Patch) (patches []*Patch, problems diag.Diagnostics) {
	type candidate struct {
		*Patch
		dependsOnVariables bool
	}
	var candidates []candidate
	for _, tree := range trees {
		for _, block := range eval.DataBlocks(tree, forAnyVariables(tree), blockType) {
			candidates = append(candidates, candidate{patchOf(tree, block), len(block.Problems) > 0})
		}
	}
	for _, applied := range recorded {
		isItsBlock := func(c candidate) bool { return c.TestRun == applied.TestRun && c.Block == applied.Block }
		i := slices.IndexFunc(candidates, func(c candidate) bool {
			return isItsBlock(c) && (c.dependsOnVariables || sameArguments(c.Arguments, applied.Arguments))
		})
		if i < 0 {
			summary, cause := "The patch of "+applied.Block+" is still applied",
				"Its block was deleted or switched off."
			if slices.ContainsFunc(candidates, isItsBlock) {
				summary, cause = "An earlier patch of "+applied.Block+" is still applied",
					"Its block has been changed since."
			}
			problems = append(problems, outdated(summary, cause).About(applied.Block))
			continue
		}
		patch := *candidates[i].Patch
		patch.Patch = applied
		patches = append(patches, &patch)
	}
	return patches, slices.CompactFunc(problems, func(a, b diag.Diagnostic) bool { return a.Address == b.Address })
}

// checkCurrent returns an error unless Apply would do nothing.
func checkCurrent(trees []*module.Tree, wanted *plan) diag.Diagnostics {
	files, found := compare(trees, wanted)
	if len(found) == 0 {
		// compare has just listed the changes without an error.
		if steps, _ := files.steps(wanted); len(steps) > 0 || len(staleFiles(trees[0].WorkDir, trees[0].Engine())) > 0 {
			found = diag.Diagnostics{outdated("The patches are missing or out of date",
				"The record of patches or a generated file does not fit the configuration.")}
		}
	}
	if len(found) > 0 && found[0].Code == CodeOutdated && len(wanted.patches) > 0 {
		found[0] = wanted.patches[0].locate(found[0], "")
	}
	return found
}

// compare opens the disk, and returns an error if its files differ from a plan's.
func compare(trees []*module.Tree, wanted *plan) (*disk, diag.Diagnostics) {
	files, err := openDisk(trees[0].WorkDir, modulesOf(trees))
	var changes []step
	if err == nil {
		changes, err = files.changes(wanted)
	}
	if err != nil {
		return files, failure(err)
	}
	if len(changes) == 0 {
		return files, nil
	}
	names := lists.Map(changes, func(change step) string { return module.Relative(files.workDir, change.path) })
	return files, diag.Diagnostics{diag.Errorf(CodeOutdated, "The patches are missing or out of date\n"+
		"A guard_patch block was added, changed or deleted, or init installed a module again. "+
		"These files are not as the patches leave them:\n  %s\n\n%s",
		strings.Join(diag.Abridged(names, 5, "other file"), "\n  "), runAdvice)}
}

// Check returns the sorted addresses that a patch targets, and errors unless it is applied and all patches are current.
// running is the engine of the plan. Its Engine can be empty, and its Version nil.
func (s *Status) Check(arguments record.Arguments, running module.CLI) (matched []string, problems diag.Diagnostics) {
	recorded := s.tree.Patches()
	if recorded == nil || !slices.ContainsFunc(recorded.Patches, func(applied record.Patch) bool {
		return sameArguments(applied.Arguments, arguments)
	}) {
		return nil, diag.Diagnostics{outdated("This patch is not applied",
			"It is new or has changed, or the modules were installed without it.")}
	}
	if arguments.Polyfill && running.Engine != "" && running.Version != nil &&
		!slices.Equal(lackedBy(running), recorded.Polyfills) {
		return nil, diag.Diagnostics{outdated("This patch was applied for another engine",
			"polyfill rewrites the functions that the engine lacks, and this one lacks others.")}
	}
	for _, patch := range s.patches {
		if sameArguments(patch.Arguments, arguments) {
			return patch.matched, s.Problems
		}
	}
	return nil, s.Problems
}

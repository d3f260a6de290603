// Package patch applies guard_patch blocks to the modules that init has downloaded, and checks that they are applied.
//
// Both work from one plan, which is a function of the modules as their authors wrote them and of the patches.
// The command writes the plan's files, and the data source and the lock compare them with what is installed.
package patch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/exclusive"
)

// A Request names a root module, and what the arguments of its patches can depend on.
type Request struct {
	WorkDir string
	// Variables has the -var and -var-file options.
	Variables []eval.Option
	// CLI is the path of the engine. If it is empty, the engine is looked for where a patch sets polyfill.
	CLI string
}

// A Result is what the declared patches come to.
type Result struct {
	// Blocks counts the guard_patch blocks.
	Blocks int
	// Files has all that the patches edit, add or delete, sorted by name.
	Files []File
	// Changed is whether anything was written.
	Changed bool
}

// Diff returns a unified diff from the modules as their authors wrote them to the patched ones.
func (r Result) Diff() string {
	var diff strings.Builder
	for _, file := range r.Files {
		from, to := "a/"+file.Name, "b/"+file.Name
		if file.Original == nil {
			from = "/dev/null"
		}
		if file.Patched == nil {
			to = "/dev/null"
		}
		diff.WriteString(udiff.Unified(from, to, string(file.Original), string(file.Patched)))
	}
	return diff.String()
}

// Apply makes the installed modules have exactly the declared patches. On a refusal or a failed write it changes
// nothing, except that it removes stale generated files first.
func Apply(ctx context.Context, request Request) (Result, diag.Diagnostics) {
	var result Result
	found := withPlan(ctx, request, func(files *disk, wanted *plan) diag.Diagnostics {
		var err error
		result = wanted.result()
		if result.Changed, err = files.write(wanted); err != nil {
			return failure(err)
		}
		return reminders(files.recorded, files.recordOf(wanted))
	})
	return result, found
}

// withPlan calls write unless a patch is refused, while no other run can patch in the data directory.
func withPlan(ctx context.Context, request Request, write func(*disk, *plan) diag.Diagnostics) diag.Diagnostics {
	run, err := start(ctx, request)
	if err != nil {
		return failure(err)
	}
	release, err := waitForOtherRuns(ctx, run.WorkDir)
	if err != nil {
		return failure(err)
	}
	defer release()

	found := RemoveStale(run.WorkDir, run.cli.Engine)
	trees, wanted, problems := run.plan(ctx)
	if found = append(found, problems...); found.HasErrors() {
		return found
	}
	files, err := openDisk(run.WorkDir, modulesOf(trees))
	if err != nil {
		return append(found, failure(err)...)
	}
	return append(found, write(files, wanted)...)
}

// NeededByInit reports whether a tree, which can be partial, may have a patch that the engine's init depends on:
// one with required_version, provider_versions or diff. One that is applied and no longer declared counts too.
func NeededByInit(tree *module.Tree) bool {
	for _, applied := range cmp.Or(tree.Patches(), &record.Record{}).Patches {
		if applied.RequiredVersion != "" || len(applied.ProviderVersions) > 0 || applied.Diff != "" {
			return true
		}
	}
	return slices.ContainsFunc(append(tree.TestRuns(), tree), func(tree *module.Tree) bool {
		return anyBlockSets(tree, "required_version", "provider_versions", "diff")
	})
}

// While applies the patches, calls work, and then puts every file back as it was. It returns nothing unless it fails.
func While(ctx context.Context, request Request, work func() error) diag.Diagnostics {
	found := withPlan(ctx, request, func(files *disk, wanted *plan) (failures diag.Diagnostics) {
		done := &journal{disk: files, wanted: wanted}
		steps, err := files.steps(wanted)
		if err == nil {
			err = done.run(steps)
		}
		if err != nil {
			return failure(err)
		}
		if err := work(); err != nil {
			failures = failure(err)
		}
		if err := done.undo(); err != nil {
			failures = append(failures, failure(err)...)
		}
		return failures
	})
	if !found.HasErrors() {
		return nil
	}
	return found
}

// Preview returns what Apply would make of the modules, and writes nothing. With check, it is an error if they are not
// so yet.
func Preview(ctx context.Context, request Request, check bool) (Result, diag.Diagnostics) {
	run, err := start(ctx, request)
	if err != nil {
		return Result{}, failure(err)
	}
	trees, wanted, found := run.plan(ctx)
	if found.HasErrors() {
		return Result{}, found
	}
	if check {
		found = slices.Concat(found, checkCurrent(trees, wanted), CheckOtherRoots(trees[0]))
	}
	return wanted.result(), found
}

// CheckDeclared is Preview with check, for a tree that is loaded already and with no engine at hand.
// It takes the engine to be the one that the modules were patched for. It follows the blocks' severity as
// a plan does: the failures are warnings unless a block of severity error would fail too.
func CheckDeclared(tree *module.Tree, variables []eval.Option) diag.Diagnostics {
	trees := withTestRuns(tree)
	patches, found := declare(trees, variables)
	if found.HasErrors() || len(patches) == 0 && tree.Patches() == nil {
		return found
	}
	wanted, problems := makePlan(trees, patches, cmp.Or(tree.Patches(), &record.Record{}).Polyfills)
	if wanted != nil {
		problems = append(problems, checkCurrent(trees, wanted)...)
	}

	var warns, fails bool
	for _, patch := range patches {
		if patch.declared.WarnsOnly() {
			warns = true
		} else if problems.HasErrors() && !fails {
			_, failures := Inspect(tree).Check(patch.Arguments, module.CLI{})
			fails = len(failures) > 0
		}
		found = append(found, patch.declared.Problems...)
	}
	if warns && !fails {
		problems = problems.AsWarnings()
	}
	return append(found, problems...)
}

// Undo restores the modules as their authors wrote them, and removes this root's generated files.
// It works also where the configuration cannot be read.
func Undo(ctx context.Context, workDir string) (changed bool, found diag.Diagnostics) {
	workDir, err := module.WorkDir(workDir)
	if err != nil {
		return false, failure(err)
	}
	release, err := waitForOtherRuns(ctx, workDir)
	if err != nil {
		return false, failure(err)
	}
	defer release()

	// The modules serve only to find generated files that the record has lost, for which either engine's view is
	// enough.
	files, err := openDisk(workDir, module.LoadOwn(workDir, module.OpenTofu))
	if err == nil {
		changed, err = files.write(&plan{})
	}
	if err != nil {
		return changed, failure(err)
	}
	return changed, reminders(files.recorded, &record.Record{})
}

func failure(err error) diag.Diagnostics { return diag.Diagnostics{diag.FromError(err)} }

// A run is a request whose working directory is absolute.
type run struct {
	Request

	// cli is zero until the engine is needed.
	cli module.CLI
}

func start(ctx context.Context, request Request) (*run, error) {
	started := &run{Request: request}
	var err error
	if started.WorkDir, err = module.WorkDir(request.WorkDir); err == nil && request.CLI != "" {
		started.cli, err = module.FindCLI(ctx, started.WorkDir, request.CLI)
	}
	return started, err
}

// plan returns no plan if there is an error.
func (r *run) plan(ctx context.Context) ([]*module.Tree, *plan, diag.Diagnostics) {
	tree, err := module.LoadWith(r.WorkDir, module.Options{Engine: r.cli.Engine})
	if err != nil {
		return nil, nil, failure(err)
	}
	trees := withTestRuns(tree)
	patches, found := declare(trees, r.Variables)
	if found.HasErrors() {
		return nil, nil, found
	}

	// The next init replaces such a module, so whether a patch fits it says nothing.
	if outdated := tree.Outdated(); len(outdated) > 0 && len(patches) > 0 {
		return nil, nil, append(found, outdated...)
	}

	var polyfills []string
	if i := slices.IndexFunc(patches, func(patch *Patch) bool { return patch.Polyfill }); i >= 0 {
		if r.cli.Path == "" {
			if r.cli, err = module.FindCLI(ctx, r.WorkDir, ""); err != nil {
				return nil, nil, append(found, failure(err)...)
			}
		}
		if !r.cli.AtLeast("1.8") {
			return nil, nil, append(found, patches[i].locate(diag.Errorf(CodeNotRewritten,
				"polyfill needs Terraform 1.8 or later\n"+
					"Version %s cannot call the functions of a provider.", r.cli.Version), "polyfill"))
		}
		polyfills = lackedBy(r.cli)
	}
	wanted, problems := makePlan(trees, patches, polyfills)
	return trees, wanted, append(found, problems...)
}

func (p *plan) result() Result {
	blocks := lists.GroupBy(p.patches, func(patch *Patch) string { return patch.Block })
	shown := slices.DeleteFunc(slices.Clone(p.files), func(file File) bool { return isMarker(file.Path) })
	return Result{Blocks: len(blocks), Files: shown}
}

// waitForOtherRuns returns once no other run can patch in the data directory, until release is called.
// The system releases the lock of a run that is killed.
func waitForOtherRuns(ctx context.Context, workDir string) (release func(), err error) {
	release, err = exclusive.Wait(ctx, filepath.Join(module.DataDir(workDir), "guard-patch.lock"))
	if errors.Is(err, fs.ErrNotExist) {
		return func() {}, nil // With no data directory there is nothing to patch.
	}
	return release, err
}

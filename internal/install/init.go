package install

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/program"
)

// Init installs the locked modules, runs the engine's init, verifies the lock and applies the patches.
// Without a lock it leaves the modules to the engine, unless a patch must come first.
func Init(ctx context.Context, request Request) (Result, diag.Diagnostics) {
	return withEngine(ctx, request, true, func(s *session) (Result, diag.Diagnostics) {
		err := s.open(access{installs: true})
		if err != nil && s.scratch == "" && !s.seemsLocked() {
			// The engine explains a configuration that cannot be read, and with -from-module it makes one.
			failed := s.runEngine("init", s.InitArgs...)
			// That init took the newest modules, which can fail where the locked ones do not.
			if failed != nil && (s.readSettings() != nil || !s.hasLockFile()) {
				return Result{}, failure(failed)
			}
			if err = s.open(access{installs: true}); err == nil && s.locked == nil {
				return s.applyPatches(Result{})
			}
			// The engine copies a module only into an empty folder. This overrides the environment's option too.
			s.InitArgs = append(slices.Clone(s.InitArgs), "-from-module=")
		}
		if err == nil {
			err = s.unlistDamaged()
		}
		if err != nil {
			return Result{}, failure(err)
		}
		if s.locked == nil {
			return s.initWithoutLock()
		}

		if found := s.initLocked(); found.HasErrors() {
			if err := s.unlistUnverified(); err != nil {
				found = append(found, failure(err)...)
			}
			return Result{}, found
		}
		var result Result
		result.say("The installed modules match %s", s.File)
		return s.applyPatches(result)
	})
}

// seemsLocked is for a configuration that cannot say which lock it has.
func (s *session) seemsLocked() bool { return s.declared || s.hasLockFile() }

func (s *session) hasLockFile() bool { return s.has(cmp.Or(s.File, lock.DefaultFile)) }

// has reports whether anything is at a path, which is absolute or relative to the root module.
func (s *session) has(name string) bool {
	_, err := os.Lstat(module.Absolute(s.WorkDir, name))
	return err == nil
}

func (s *session) initWithoutLock() (Result, diag.Diagnostics) {
	// The vendored copy promises that nothing is downloaded, and only the lock says what to take from it.
	if s.has(vendorDir) {
		return Result{}, failure(s.needLock())
	}
	if found := s.initUnlocked(); found.HasErrors() {
		return Result{}, found
	}
	var result Result
	if s.declared {
		result.say("There is no module lock yet. To lock the installed modules, run %s and commit %s.",
			s.command("lock"), s.File)
	}
	return s.applyPatches(result)
}

func (s *session) initLocked() diag.Diagnostics {
	var err error
	if s.vendored, err = openVendor(s.WorkDir, false); err != nil {
		return failure(err)
	}
	r, found := s.resolveLocked()
	if found.HasErrors() {
		return found
	}
	if found := s.resolveTestRuns(r); found.HasErrors() {
		return found
	}
	if _, err := s.install(r); err != nil {
		return failure(err)
	}
	if found := s.initInstalled(); found.HasErrors() {
		return found
	}

	// The engine has the last word on what is installed: TF_CLI_ARGS can make it upgrade, for one.
	tree, err := module.LoadWith(s.WorkDir, module.Options{Engine: s.cli.Engine})
	if err != nil {
		return failure(err)
	}
	_, found = lock.Run(tree, lock.Request{File: s.File, KeepIgnore: true, CommandOnly: true, BeforePatching: true})
	return found
}

// applyPatches also reports what patching before the engine's init did and found.
func (s *session) applyPatches(result Result) (Result, diag.Diagnostics) {
	var found diag.Diagnostics
	result.Patches, found = patch.Apply(s.ctx, s.patchRequest())
	result.Patches.Changed = result.Patches.Changed || s.patchedBeforeInit
	for _, earlier := range s.foundBeforeInit {
		if !slices.Contains(found.Messages(), earlier.Message()) {
			found = append(found, earlier)
		}
	}
	if s.freshCheckout {
		// With no earlier record, every order seems new, and every CI job would say so.
		found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.Code == patch.CodeOrderChanged })
	}
	return result, found
}

// runEngine runs init or get in the root module, with the variables if the engine reads them that early.
func (s *session) runEngine(subcommand string, args ...string) error {
	var variables []string
	if s.cli.Engine == module.OpenTofu && s.cli.AtLeast("1.8") || s.cli.AtLeast("1.15") {
		for _, option := range s.Variables {
			if option.VarFile != "" {
				variables = append(variables, "-var-file="+option.VarFile)
			} else {
				variables = append(variables, "-var="+option.Var)
			}
		}
	}
	err := program.Run(s.ctx, s.cli.Path, program.Command{
		Dir: s.WorkDir, Args: slices.Concat([]string{subcommand}, variables, args), Stdout: s.Stdout, Stderr: s.Stderr,
	})
	if errors.Is(err, program.ErrFailed) {
		err = diag.Errorf(CodeEngineFailed, "%s %s failed\nIts output above gives the cause.",
			filepath.Base(s.cli.Path), subcommand)
	}
	return cmp.Or(s.ctx.Err(), err)
}

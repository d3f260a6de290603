package install

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
)

// UpgradeOptions say what to upgrade, and how.
type UpgradeOptions struct {
	// Addresses has patterns that lock.ValidateModulePattern accepts. With none, every module is upgraded.
	Addresses []string
	// Report says how to present the changes. With its Check, nothing is installed or written.
	Report compare.Options
	// Providers also runs the engine's init with -upgrade.
	Providers bool
	// Asked, if set, are the providers that judge the resources of both versions.
	Asked *deployment.Providers
}

// Upgrade installs the newest modules that the blocks allow, reports what changes, and updates the lock, the vendored
// copy and the patches. If a step fails, those and the installed modules stay as they were.
func Upgrade(ctx context.Context, request Request, options UpgradeOptions) (Result, diag.Diagnostics) {
	return runUpgrade(ctx, request, &upgrade{UpgradeOptions: options}, nil)
}

func runUpgrade(ctx context.Context, request Request, u *upgrade, shared *sharedDownloads) (Result, diag.Diagnostics) {
	return withEngine(ctx, request, !u.Report.Check, func(s *session) (Result, diag.Diagnostics) {
		u.session, s.shared, s.providers = s, shared, u.Asked
		if err := u.run(); err != nil {
			u.found = append(u.found, failure(err)...)
		}
		return u.result, u.found
	})
}

type upgrade struct {
	*session
	UpgradeOptions

	// matched is nil unless there are several root modules. It collects the addresses that match in any of them.
	matched map[string]bool
	// writesLock is false for an init that upgrades a configuration which has no lock and asks for none.
	writesLock bool
	result     Result
	found      diag.Diagnostics
}

// run returns an error, or leaves one in found, or succeeds.
func (u *upgrade) run() error {
	if err := u.start(); err != nil {
		return err
	}
	r, err := u.resolve(u.provide)
	if err != nil {
		return err
	}
	unmatched := u.unmatched(r)
	if u.matched != nil {
		if len(u.Addresses) > 0 && len(unmatched) == len(u.Addresses) {
			return nil
		}
		unmatched = nil
	}
	if u.found = slices.Concat(unmatched, r.tree.Missing); len(u.found) > 0 {
		return nil
	}

	report, unavailable := u.changesTo(r, u.Report.Check)
	if report != nil {
		u.found, u.result.Closing = report.Diagnostics(u.Report), report.Closing()
	}
	if u.Report.Check {
		u.found = append(u.found, unavailable...)
		u.result.say("%s Nothing was installed or written.", u.summarize(r))
		return u.ctx.Err()
	}
	// An old version that is gone is a reason to upgrade, and must not stand in the way.
	u.found = append(u.found, unavailable.AsWarnings()...)

	u.found = append(u.found, u.resolveTestRuns(r).AsWarnings()...)
	installed, err := u.install(r)
	if err != nil {
		return err
	}
	if err = u.record(r); err != nil || u.found.HasErrors() {
		if err != nil {
			u.found = append(u.found, failure(err)...)
		}
		if err := installed.undo(); err != nil {
			return err
		}
		u.found = append(u.found, diag.Diagnostic{
			Code: CodeUpgradeUndone, Severity: diag.Note, Summary: "The upgrade was undone",
			Detail: "The installed modules, the lock and the vendored copy are as they were. " +
				"Fix the error, and run the command again.",
		})
	}
	return nil
}

func (u *upgrade) start() (err error) {
	writes := !u.Report.Check
	if err := u.open(access{installs: writes}); err != nil {
		return err
	}
	if writes {
		if err := u.unlistDamaged(); err != nil {
			return err
		}
	}
	if u.vendored, err = openVendor(u.WorkDir, true); err != nil {
		return err
	}
	u.writesLock = u.locked != nil || u.declared || u.vendored != nil || !u.Providers
	if u.locked != nil {
		return nil
	}
	// What is installed stands in for the lock, as far as it can be read.
	u.locked = &lock.Lock{}
	if installed, err := u.asInstalled(); err == nil {
		u.locked.Modules = map[string]lock.Entry{}
		for address, p := range installed.packages {
			if p != nil {
				u.locked.Modules[address] = p.entry
			}
		}
	}
	return nil
}

// provide returns the package that a call has after the upgrade.
func (u *upgrade) provide(c call) (*packageCopy, error) {
	if u.chooses(c.Address) {
		return u.newest(c)
	}
	isDropped := func(pattern string) bool { return !slices.Contains(lock.NormalIgnore(u.ignore), pattern) }
	if u.ignore == nil || !slices.ContainsFunc(u.locked.Ignore, isDropped) {
		return u.asLocked(c)
	}
	// Files that were ignored are about to be locked. A vendored copy lacks them, and nothing vouches for installed ones.
	if err := u.checkFit(c); err != nil {
		return nil, err
	}
	return u.downloadLocked(c, u.locked.Modules[c.Address])
}

func (u *upgrade) chooses(address string) bool {
	covers := func(pattern string) bool { return addrs.NewPattern(pattern).Covers(address) }
	return len(u.Addresses) == 0 || slices.ContainsFunc(u.Addresses, covers)
}

const addressAdvice = "Give the address of a module that is not local, or of one that contains such a module."

// unmatched returns an error for each address that names no module. It can name one that is locked and gone.
func (u *upgrade) unmatched(r *resolution) diag.Diagnostics {
	known := slices.Concat(slices.Collect(maps.Keys(u.locked.Modules)), slices.Collect(maps.Keys(r.packages)))
	for _, missing := range r.tree.Missing {
		known = append(known, missing.Address)
	}
	var found diag.Diagnostics
	for _, pattern := range u.Addresses {
		if slices.ContainsFunc(known, addrs.NewPattern(pattern).Covers) {
			if u.matched != nil {
				u.matched[pattern] = true
			}
			continue
		}
		advice := addressAdvice
		if nearest, isNear := diag.Nearest(pattern, known); isNear {
			advice = "Did you mean " + nearest + "?"
		}
		found = append(found, diag.Errorf(module.CodeNoMatch, "%s matches no downloaded module\n%s", pattern, advice))
	}
	return found
}

// summarize counts the modules that an upgrade would add, replace or drop.
func (u *upgrade) summarize(r *resolution) string {
	count := 0
	for address, p := range r.packages {
		if !p.entry.Matches(u.locked.Modules[address]) {
			count++
		}
	}
	for address := range u.locked.Modules {
		if r.packages[address] == nil {
			count++
		}
	}
	return "An upgrade would change " + diag.Count(count, "module") + "."
}

// record takes every step that can refuse before the first that writes anything which is committed.
func (u *upgrade) record(r *resolution) error {
	if u.Providers {
		if failures := u.upgradeProvidersPatched(); len(failures) > 0 {
			u.found = append(u.found, failures...)
			return nil
		}
	}
	if _, refusals := patch.Preview(u.ctx, u.patchRequest(), false); refusals.HasErrors() {
		u.found = append(u.found, refusals...)
		return nil
	}
	if !u.writesLock {
		u.patch()
		return nil
	}

	tree, err := module.LoadWith(u.WorkDir, module.Options{Engine: u.cli.Engine})
	if err != nil {
		return err
	}
	update, err := lock.Prepare(tree, u.lockRequest())
	if err != nil {
		return err
	}
	if u.vendored == nil {
		return u.writeLock(update)
	}
	if err := u.enterVendorDir(); err != nil {
		return err
	}
	// Another run may have changed the copy meanwhile, and the packages that were restored from it have been moved.
	if u.vendored, err = openVendor(u.WorkDir, true); err != nil {
		return err
	}
	change, err := u.extendVendor(update.Lock, r.packages)
	if err == nil {
		err = u.writeLock(update)
	}
	if err == nil && !u.found.HasErrors() {
		// The upgrade is done. A package that is left over harms nothing, and guard vendor removes it.
		if err := change.finish(&u.result); err != nil {
			u.found = append(u.found, failure(err).AsWarnings()...)
		}
		return nil
	}
	if change != nil {
		err = errors.Join(err, change.undo())
	}
	return err
}

// writeLock writes the lock and applies the patches. If those cannot be written, it puts the old lock back.
func (u *upgrade) writeLock(update *lock.Update) error {
	if err := u.ctx.Err(); err != nil {
		return err
	}
	before, err := u.backUp(module.RealPath(module.Absolute(u.WorkDir, u.File)))
	if err != nil {
		return err
	}
	if err := update.Write(); err != nil {
		return err
	}
	if u.patch(); !u.found.HasErrors() {
		u.result.say("%s", update.Changes)
		return nil
	}
	return before.Restore()
}

func (u *upgrade) patch() {
	// Once the lock is written, an interrupt would only undo finished work.
	u.ctx = context.WithoutCancel(u.ctx)
	var found diag.Diagnostics
	u.result, found = u.applyPatches(u.result)
	u.found = append(u.found, found...)
}

// upgradeProviders keeps the engine from downloading again the modules that guard has just installed and compared.
func (u *upgrade) upgradeProviders() error {
	// get installs the modules of test runs, which init then expects to find.
	var getArgs []string
	if slices.Contains(u.InitArgs, "-no-color") {
		getArgs = append(getArgs, "-no-color")
	}
	if dir := u.testDirectory(); dir != module.DefaultTestDir {
		getArgs = append(getArgs, "-test-directory="+dir)
	}
	if err := u.runEngine("get", getArgs...); err != nil {
		return err
	}
	return u.runEngine("init", slices.Concat([]string{"-upgrade", "-get=false"}, u.InitArgs)...)
}

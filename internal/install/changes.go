package install

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/providers"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// Diff compares the locked version of each module that has changed with the installed one. It installs nothing.
func Diff(ctx context.Context, request Request, options compare.Options) (Result, diag.Diagnostics) {
	return withLock(ctx, request, access{}, func(s *session) (result Result, found diag.Diagnostics) {
		installed, err := s.asInstalled()
		if err != nil {
			return result, failure(err)
		}
		// An init that failed on a changed module has left that module's package, which is worth comparing.
		if !installed.tree.InitFailed() {
			found = installed.tree.Missing
		}
		report, unavailable := s.changesTo(installed, true)
		switch {
		case report != nil:
			found = append(found, report.Diagnostics(options)...)
			result.Closing = report.Closing()
		case len(found)+len(unavailable) == 0:
			result.say("No module has changed since it was locked.")
		}
		return result, append(found, unavailable...)
	})
}

// asInstalled returns the modules that are installed now, which need not be all.
func (s *session) asInstalled() (*resolution, error) {
	tree, err := module.LoadWith(s.WorkDir, module.Options{Partial: true, Outdated: true, Engine: s.cli.Engine})
	if err != nil {
		return nil, err
	}
	current, err := lock.Prepare(tree, lock.Request{File: s.File, KeepIgnore: true})
	if err != nil {
		return nil, err
	}
	r := &resolution{tree: tree, packages: map[string]*packageCopy{}}
	for _, mod := range tree.Modules {
		if entry, isPackage := current.Lock.Modules[mod.Address]; isPackage {
			if locked := s.locked.Modules[mod.Address]; mod.Unlisted && entry.Hash == locked.Hash {
				entry.Version = locked.Version
			}
			r.packages[mod.Address] = s.installedCopy(mod.Key, mod.Installed.Dir, entry)
		}
	}
	r.scope, err = s.scopeOf(tree.Root)
	return r, err
}

// changesTo reports what changes from the locked modules to those of a resolution. The report is nil if no module
// was compared. The errors are for the modules whose locked version could not be had.
// A preview also warns of the patches that the new modules refuse, which an upgrade finds when it applies them.
func (s *session) changesTo(after *resolution, isPreview bool) (*compare.Report, diag.Diagnostics) {
	var unavailable diag.Diagnostics
	before, err := s.resolve(func(c call) (*packageCopy, error) {
		entry, isLocked := s.locked.Modules[c.Address]
		if now := after.packages[c.Address]; now != nil && (!isLocked || now.entry.Matches(entry)) {
			return now, nil
		}
		if !isLocked {
			return nil, c.errorf(module.CodeNotInstalled, "%s is neither locked nor installed", c.Address)
		}
		old, err := s.obtain(c, entry)
		if err != nil {
			unavailable = append(unavailable, c.errorf(CodeUnavailable,
				"The locked version of %s cannot be compared\n%v", c.Address, err))
		}
		return old, err
	})
	if err == nil {
		before, err = s.unshared(before)
	}
	if err == nil {
		after, err = s.unshared(after)
	}
	if err != nil {
		return nil, failure(err)
	}

	patched, refusals := patch.Versions{Before: before.tree, After: after.tree}.Patched(s.Variables)
	var upgrades []compare.Upgrade
	for _, mod := range patched.After.Modules {
		from, to := before.packages[mod.Address], after.packages[mod.Address]
		if from != nil && to != nil && patched.Before.At(mod.Address) != nil && !from.entry.Matches(to.entry) {
			upgrade := compare.Upgrade{
				Before: patched.Before.At(mod.Address), After: mod, From: from.release(), To: to.release(),
				AuthoredBefore: before.tree.At(mod.Address), AuthoredAfter: after.tree.At(mod.Address),
			}
			upgrade.Summary, upgrade.Detail = s.describe(mod.Address, from, to)
			upgrades = append(upgrades, upgrade)
		}
	}
	if len(upgrades) == 0 {
		return nil, unavailable
	}
	// Resolving the modules has already failed on any variables that cannot be read.
	compared := deployment.Options{Variables: s.Variables, Recipes: true}
	report := compare.Upgrades(upgrades, compare.Configuration{
		Before: deployment.Of(patched.Before, compared), After: deployment.Of(patched.After, compared),
		Engine: s.cli.Engine, EngineVersion: s.cli.Version, Providers: module.LockedProviders(host.Disk, s.WorkDir),
	})
	// Both versions were in memory at once, and the collector would wait for twice that much before it freed them. With
	// as many instances as the evaluator allows, the audits below would then take guard past a gigabyte.
	runtime.GC()
	// A patch cannot match in a module that is missing.
	if isPreview && len(after.tree.Missing) == 0 {
		report.AddAudit(nil, refusals)
	}
	request := audit.Request{Variables: s.Variables, SkipUninstalled: true, Providers: s.providers}
	for _, block := range eval.DataBlocks(after.tree, after.scope, "guard_audit") {
		request.Ignore = append(request.Ignore, block.Strings("ignore", audit.ValidateIgnore)...)
	}
	// That a provider could not be asked is no news of the upgrade, but says what the report lacks.
	isOfProvider := func(found diag.Diagnostic) bool { return found.Code == providers.CodeUnavailable }
	report.AddAudit(slices.DeleteFunc(audit.Run(before.tree, request), isOfProvider), audit.Run(after.tree, request))
	report.RenameFiles(func(name string) string { return s.installedName(after, name) })
	return &report, unavailable
}

// unshared gives each call a copy of its own, as it has once installed, where a patch could tell the calls apart.
func (s *session) unshared(r *resolution) (*resolution, error) {
	if !patch.ChangesValues(r.tree) {
		return r, nil
	}
	taken, copies := map[string]bool{}, maps.Clone(r.packages)
	for _, mod := range r.tree.Modules {
		p := r.packages[mod.Address]
		if p == nil {
			continue
		}
		if taken[p.root] {
			var err error
			if copies[mod.Address], err = copyInto(s.scratch, p, ".git"); err != nil {
				return nil, err
			}
		}
		taken[p.root] = true
	}
	if maps.Equal(copies, r.packages) {
		return r, nil
	}
	return s.resolve(func(c call) (*packageCopy, error) {
		if copies[c.Address] == nil {
			return nil, c.errorf(module.CodeNotInstalled, "%s is not installed", c.Address)
		}
		return copies[c.Address], nil
	})
}

// installedName returns the name that a file of a resolution has once its package is installed.
func (s *session) installedName(r *resolution, name string) string {
	for _, mod := range r.tree.Modules {
		if p := r.packages[mod.Address]; p != nil && name != "" {
			inside, err := filepath.Rel(p.root, module.Absolute(s.WorkDir, name))
			if err == nil && filepath.IsLocal(inside) {
				return s.shortPath(filepath.Join(module.DataDir(s.WorkDir), "modules", mod.Key, inside))
			}
		}
	}
	return name
}

func (p *packageCopy) release() compare.Release {
	return compare.Release{Root: p.root, Name: cmp.Or(p.entry.Version, source.Parse(p.entry.Source).Tag())}
}

func (s *session) describe(address string, from, to *packageCopy) (summary, detail string) {
	switch before, after := from.entry, to.entry; {
	case before.Source != after.Source:
		return fmt.Sprintf("%s changes from %s to %s", address, before.Label(), after.Label()), ""
	case before.Version != after.Version:
		newVersion := cmp.Or(after.Version, "another")
		return fmt.Sprintf("%s changes from version %s to %s", address, before.Version, newVersion), ""
	default:
		return address + " changes in content", fmt.Sprintf(
			"It still comes from %s, and differs in %s.",
			after.Label(), cmp.Or(s.changedFiles(from, to), "what its links lead to"))
	}
}

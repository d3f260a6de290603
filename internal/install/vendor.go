package install

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// Vendor makes the vendored copy hold exactly the locked modules. It downloads those that are not at hand.
func Vendor(ctx context.Context, request Request) (Result, diag.Diagnostics) {
	return withLock(ctx, request, access{vendors: true}, func(s *session) (result Result, found diag.Diagnostics) {
		r, found := s.resolveLocked()
		if found.HasErrors() {
			return result, found
		}
		change, err := s.extendVendor(s.locked, r.packages)
		if err == nil {
			err = change.finish(&result)
		} else if change != nil {
			err = errors.Join(err, change.undo())
		}
		if err != nil {
			return Result{}, failure(err)
		}
		// Better to learn now than at a site with no network what a fresh clone will lack.
		if s.vendored, err = openVendor(s.WorkDir, false); err != nil {
			return Result{}, failure(err)
		}
		s.manifest = nil
		return result, s.resolveTestRuns(r).AsWarnings()
	})
}

// finish removes what only the old lock needed, and says what changed.
func (c *vendorChange) finish(result *Result) error {
	removed, err := c.settle()
	if len(c.added)+len(removed) == 0 && !c.rewritten {
		result.say("%s is up to date", vendorDir)
		return err
	}
	result.say("Updated %s", vendorDir)
	for _, name := range c.added {
		result.say("  + %s", name)
	}
	for _, name := range removed {
		result.say("  - %s", name)
	}
	return err
}

// CheckVendor compares the vendored copy with the lock. It changes neither, and needs no engine.
func CheckVendor(ctx context.Context, request Request) (Result, diag.Diagnostics) {
	wanted := access{verifiesVendor: true}
	return withLock(ctx, request, wanted, func(s *session) (result Result, found diag.Diagnostics) {
		if s.vendored == nil {
			return result, failure(diag.Errorf(CodeVendorOutdated, "%s is missing\n%s", vendorDir, vendorRemedy))
		}
		needed := s.modulesOfOtherLocks(s.vendored.Index)
		for _, address := range slices.Sorted(maps.Keys(s.locked.Modules)) {
			entry := s.locked.Modules[address]
			if _, err := s.fromVendored(address, entry); err != nil {
				found = append(found, failure(err)...)
			}
			if stored, exists := s.vendored.Find(entry); exists {
				needed = append(needed, stored)
			}
		}
		unused, err := unusedPackages(s.vendored.dir, s.vendored.With(needed))
		if err != nil {
			return result, append(found, failure(err)...)
		}
		for _, name := range unused {
			found = append(found, diag.Errorf(CodeVendorOutdated,
				"%s/%s is not in the module lock\nRun guard vendor to remove it.", vendorDir, name))
		}
		for _, name := range slices.Sorted(maps.Keys(gitSettings)) {
			if !hasContent(filepath.Join(s.vendored.dir, name), []byte(gitSettings[name])) {
				found = append(found, diag.Errorf(CodeVendorOutdated,
					"%s/%s is missing or edited\nWithout it, git may change or drop vendored files. %s",
					vendorDir, name, vendorRemedy))
			}
		}
		result.say("%s matches %s", vendorDir, s.File)
		return result, found
	})
}

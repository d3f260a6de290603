package install

import (
	"os"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
)

// Some patches make a module fit for the engine, which refuses to install it as it is. With one of those, guard
// installs every package itself, lock or no lock, and patches them before the engine's init loads any.

// patchesFirst reports whether the modules that are on disk so far declare such a patch, or have one applied.
func (s *session) patchesFirst() bool {
	tree, err := module.LoadWith(s.WorkDir, module.Options{Partial: true, Outdated: true, Engine: s.cli.Engine})
	return err == nil && patch.NeededByInit(tree)
}

// initInstalled runs the engine's init on modules that guard has installed.
func (s *session) initInstalled() diag.Diagnostics {
	if s.patchesFirst() {
		result, found := patch.Apply(s.ctx, s.patchRequest())
		if found.HasErrors() {
			return found
		}
		s.patchedBeforeInit, s.foundBeforeInit = result.Changed, found
	}
	if err := s.runEngine("init", s.InitArgs...); err != nil {
		return failure(err)
	}
	return nil
}

// initUnlocked runs the engine's init where there is no lock, and leaves the modules to it unless a patch must come
// first.
func (s *session) initUnlocked() diag.Diagnostics {
	if !s.patchesFirst() {
		err := s.runEngine("init", s.InitArgs...)
		if err == nil {
			return nil
		}
		// The patch can be declared in a module that this init has only now downloaded.
		if s.ctx.Err() != nil || s.reread() != nil || !s.patchesFirst() {
			return failure(err)
		}
		s.progress("A downloaded module declares a patch that must come before init. Installing again...")
	}
	s.locked = &lock.Lock{}
	r, err := s.resolve(s.installedOrNewest)
	if err != nil {
		return failure(err)
	}
	if found := slices.Concat(r.tree.Missing, s.resolveTestRuns(r)); found.HasErrors() {
		return found
	}
	if _, err := s.install(r); err != nil {
		return failure(err)
	}
	return s.initInstalled()
}

// installedOrNewest provides what the engine's init would: the installed package if the block still allows it.
func (s *session) installedOrNewest(c call) (*packageCopy, error) {
	listed := s.manifest[c.Key]
	installed := s.installedCopy(c.Key, listed.Dir,
		lock.Entry{Source: c.source.Parse().String(), Version: listed.Version})
	if installed == nil || !s.isListed(c) {
		return s.newest(c)
	}
	if _, err := os.Stat(installed.moduleDir()); err != nil {
		return s.newest(c)
	}
	var err error
	installed.entry.Hash, err = s.hash(installed, nil)
	return installed, err
}

// upgradeProvidersPatched is upgradeProviders with the patches that the engine needs. It leaves them unapplied, since
// the upgrade can still be undone.
func (u *upgrade) upgradeProvidersPatched() diag.Diagnostics {
	if u.patchesFirst() {
		return patch.While(u.ctx, u.patchRequest(), u.upgradeProviders)
	}
	if err := u.upgradeProviders(); err != nil {
		return failure(err)
	}
	return nil
}

package install

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/atomicfile"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A rename is a move of a package that has happened.
type rename struct{ from, to string }

// An installation is the replacement of the installed modules, which can be undone until the session closes.
// That needs no free space.
type installation struct {
	workDir  string
	manifest *atomicfile.Backup
	renames  []rename
}

// install moves a resolution's packages into place, and lists them for the engine. It updates their roots.
// A package is off the list while it moves, so a plan after a killed run finds it whole or not installed.
func (s *session) install(r *resolution) (*installation, error) {
	staged, err := s.stage(r)
	if err != nil {
		return nil, err
	}
	done := &installation{workDir: s.WorkDir}
	if done.manifest, err = s.backUp(module.ManifestPath(s.WorkDir)); err != nil {
		return nil, err
	}
	if len(staged) > 0 {
		err = module.WriteManifest(s.WorkDir, without(s.manifest, slices.Collect(maps.Keys(staged))))
	}
	for key, from := range staged {
		target := filepath.Join(s.modulesDir, key)
		if _, absent := os.Lstat(target); err == nil && absent == nil {
			err = done.rename(target, filepath.Join(s.scratch, "replaced."+key))
		}
		if err == nil {
			err = done.rename(from, target)
		}
	}
	if err == nil {
		err = module.WriteManifest(s.WorkDir, s.listingOf(r))
	}
	if err == nil {
		err = s.reread()
	}
	if err != nil {
		return nil, errors.Join(err, done.undo())
	}
	return done, nil
}

func (i *installation) rename(from, to string) error {
	err := os.Rename(from, to)
	if err == nil {
		i.renames = append(i.renames, rename{from, to})
	}
	return err
}

func (i *installation) undo() error {
	if err := os.RemoveAll(module.ManifestPath(i.workDir)); err != nil {
		return err
	}
	for _, moved := range slices.Backward(i.renames) {
		if err := os.Rename(moved.to, moved.from); err != nil {
			return err
		}
	}
	return i.manifest.Restore()
}

// stage returns a folder for each package that is not in its place yet, by key. Each call needs a copy of its own.
func (s *session) stage(r *resolution) (map[string]string, error) {
	staged, taken := map[string]string{}, map[string]bool{}
	for _, part := range r.withTestRuns() {
		for _, mod := range part.tree.Modules {
			p, target := part.packages[mod.Address], filepath.Join(s.modulesDir, mod.Key)
			if p == nil || p.root == target {
				continue
			}
			if part == r {
				s.mentionLostEdits(mod, p)
			}
			if staged[mod.Key] = p.root; taken[p.root] {
				staged[mod.Key] = filepath.Join(s.scratch, "copy."+mod.Key)
				if err := copyFolder(p.root, staged[mod.Key], ".git"); err != nil {
					return nil, err
				}
			}
			taken[p.root] = true
			part.packages[mod.Address] = &packageCopy{root: target, subdir: p.subdir, entry: p.entry}
		}
	}
	return staged, nil
}

// mentionLostEdits names the files that change where the locked package replaces one of the same source and version.
func (s *session) mentionLostEdits(mod *module.Module, p *packageCopy) {
	listed := s.manifest[mod.Key]
	installed := s.installedCopy(mod.Key, listed.Dir, p.entry)
	isLocked := s.locked.Modules[mod.Address].Matches(p.entry)
	if installed != nil && isLocked && listsAs(listed, p.entry) {
		if changed := s.changedFiles(installed, p); changed != "" {
			s.progress("Restoring %s, which differs from the module lock in %s...", mod.Address, changed)
		}
	}
}

// listingOf returns the list of installed modules for a resolution that is in place. It keeps the modules of test runs
// that the engine has installed.
func (s *session) listingOf(r *resolution) map[string]module.Installed {
	listing := maps.Clone(s.manifest)
	maps.DeleteFunc(listing, func(key string, _ module.Installed) bool {
		// OpenTofu lists its libraries here too, and installs one again if its source has changed.
		return !isOfTestRun(key) && !strings.Contains(key, "symbols:")
	})
	for _, part := range r.withTestRuns() {
		for _, mod := range part.tree.Modules {
			listed := mod.Installed
			if p := part.packages[mod.Address]; p != nil {
				listed.Dir = s.shortPath(p.moduleDir())
			} else if mod.Parent != nil {
				listed.Dir = module.InstalledDir(s.WorkDir, listing[mod.Parent.Key].Dir, listed.Source)
			}
			listing[mod.Key] = listed
		}
	}
	return listing
}

func (r *resolution) withTestRuns() []*resolution { return append([]*resolution{r}, r.testRuns...) }

func isOfTestRun(key string) bool { return strings.HasPrefix(key, "test.") }

// without returns a list of installed modules without some keys, and without the modules in those.
func without(listing map[string]module.Installed, keys []string) map[string]module.Installed {
	kept := maps.Clone(listing)
	maps.DeleteFunc(kept, func(key string, _ module.Installed) bool {
		return slices.ContainsFunc(keys, func(gone string) bool { return strings.HasPrefix(key+".", gone+".") })
	})
	return kept
}

func (s *session) unlist(keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	s.manifest = without(s.manifest, keys)
	return module.WriteManifest(s.WorkDir, s.manifest)
}

// unlistUnverified takes each package that is not as locked off the list of installed modules, so that no plan can use it.
func (s *session) unlistUnverified() error {
	if err := s.reread(); err != nil {
		return err
	}
	var unverified []string
	for key, listed := range s.manifest {
		entry, isLocked := s.locked.Modules["module."+strings.ReplaceAll(key, ".", ".module.")]
		switch {
		case key == "", module.IsLocal(listed.Source), !isLocked && isOfTestRun(key):
		case s.installedAs(key, entry) == nil:
			unverified = append(unverified, key)
		}
	}
	return s.unlist(unverified)
}

// unlistDamaged takes off the list each package that guard patch can no longer restore, so that it is installed again.
func (s *session) unlistDamaged() error {
	modulesDir := module.ModulesDir(s.WorkDir)
	patches, err := record.Read(host.Disk, modulesDir)
	if patches == nil {
		return err
	}
	var damaged []string
	for _, name := range slices.Sorted(maps.Keys(patches.Files)) {
		// A file that cannot be read is as damaged as one that differs.
		file, patched := patches.Lookup(host.Disk, modulesDir, name)
		original, _ := os.ReadFile(record.OriginalPath(modulesDir, file.Original))
		originalLost := patched && file.Original != "" && record.Hash(original) != file.Original
		if originalLost || patches.WasEdited(host.Disk, modulesDir, name) {
			key, _, _ := strings.Cut(name, "/")
			s.progress("Installing %s again, as the patched file %s or its original has changed...", key, name)
			damaged = append(damaged, key)
		}
	}
	return s.unlist(damaged)
}

package install

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/vendored"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/atomicfile"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/git"
)

// draftDir is beside the vendored copy, so that a rename moves things into that. It has one name, so that the next run
// finds what a killed one left.
const draftDir = "." + vendorDir + ".draft"

// A vendorChange is a vendored copy that serves two locks for the moment: the one on disk and the one to come.
// So wherever a run is killed, the copy fits the lock.
type vendorChange struct {
	dir, draft    string
	before, after vendored.Index
	// index is nil where there was no vendored copy.
	index *atomicfile.Backup
	// added has the names of the packages that were written.
	added []string
	// rewritten is whether the index or one of git's settings was written.
	rewritten bool
}

// extendVendor adds the packages of a lock to the vendored copy, which it creates if need be, and removes nothing yet.
func (s *session) extendVendor(locked *lock.Lock, packages map[string]*packageCopy) (*vendorChange, error) {
	change := &vendorChange{dir: filepath.Join(s.WorkDir, vendorDir), draft: filepath.Join(s.WorkDir, draftDir)}
	if err := errors.Join(os.RemoveAll(change.draft), os.Mkdir(change.draft, 0o755)); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(change.draft) }() // The next run tries again.
	all := vendored.Index{Packages: map[string]vendored.Package{}}
	if s.vendored != nil {
		change.before = s.vendored.Index
		maps.Copy(all.Packages, change.before.Packages)
		var err error
		if change.index, err = s.backUp(filepath.Join(change.dir, vendored.IndexName)); err != nil {
			return nil, err
		}
	}

	needed := s.modulesOfOtherLocks(change.before)
	names := map[string]string{}
	for _, address := range slices.Sorted(maps.Keys(locked.Modules)) {
		entry := locked.Modules[address]
		if names[entry.Hash] == "" {
			name, isWhole := s.vendoredName(address, entry, locked.Ignore)
			if names[entry.Hash] = name; !isWhole {
				var err error
				all.Packages[name], err = s.draftPackage(filepath.Join(change.draft, name), address, locked, packages)
				if err != nil {
					return nil, err
				}
				change.added = append(change.added, name)
			}
		}
		needed = append(needed, vendored.Module{
			Lock: s.lockName(), Source: entry.Source, Version: entry.Version,
			Package: names[entry.Hash], Dir: packages[address].subdir,
		})
	}
	change.after = all.With(needed)

	// What is committed must be known to restore.
	drafted := &vendorFolder{dir: change.draft, Index: change.after, restored: map[string]string{}}
	for _, address := range slices.Sorted(maps.Keys(locked.Modules)) {
		if entry := locked.Modules[address]; slices.Contains(change.added, names[entry.Hash]) {
			if _, err := s.restore(drafted, address, entry, locked.Ignore); err != nil {
				return nil, unvendorable(address, err)
			}
		}
	}
	return change, change.publish(all.With(slices.Concat(change.before.Modules, needed)), s.vendored == nil)
}

// unvendorable explains why a package that was just written does not restore.
func unvendorable(address string, err error) error {
	if diag.FromError(err).Code != CodeVendorOutdated {
		return err
	}
	return diag.Errorf(CodeUnsafePackage, "%s cannot be vendored\nIt loads configuration through a link into "+
		"a folder that is not vendored, or has two names that this system takes for one.", address).About(address)
}

// lockName is the lock as the index names it.
func (s *session) lockName() string {
	return module.Relative(s.WorkDir, module.Absolute(s.WorkDir, s.File))
}

func (s *session) modulesOfOtherLocks(current vendored.Index) []vendored.Module {
	return slices.DeleteFunc(slices.Clone(current.Modules), func(m vendored.Module) bool {
		_, err := os.Lstat(module.Absolute(s.WorkDir, m.Lock))
		return m.Lock == s.lockName() || errors.Is(err, fs.ErrNotExist)
	})
}

// vendoredName returns the folder for a package, and whether the vendored copy has it whole already.
func (s *session) vendoredName(address string, entry lock.Entry, ignore []string) (name string, isWhole bool) {
	if s.vendored != nil {
		for _, stored := range s.vendored.Modules {
			if s.vendored.Packages[stored.Package].Hash == entry.Hash {
				entry.Source, entry.Version = stored.Source, stored.Version
				_, err := s.restore(s.vendored, address, entry, ignore)
				return stored.Package, err == nil
			}
		}
	}
	return vendored.PackageName(entry), false
}

// draftPackage writes the package of a module to the new folder dir.
func (s *session) draftPackage(
	dir, address string, locked *lock.Lock, packages map[string]*packageCopy,
) (vendored.Package, error) {
	stored := vendored.Package{Hash: locked.Modules[address].Hash, Files: map[string]string{}}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return stored, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return stored, err
	}
	defer func() { _ = root.Close() }() // Closing a folder loses nothing.

	// The engines leave the dotfiles and .git out of all copies of a package but one, and which one that is varies.
	callers := slices.DeleteFunc(slices.Sorted(maps.Keys(locked.Modules)), func(caller string) bool {
		return locked.Modules[caller].Hash != stored.Hash
	})
	executables := map[string]bool{}
	for _, caller := range callers {
		scratch, err := s.newFolder()
		if err != nil {
			return stored, err
		}
		maps.Copy(executables, git.Executables(s.ctx, packages[caller].root, scratch))
	}
	for _, caller := range callers {
		err := s.walk(packages[caller], locked.Ignore, func(name string, f file) error {
			if stored.Files[name] != "" {
				return nil
			}
			f.executable = f.executable || executables[name]
			if stored.Files[name] = f.digest(); f.link {
				stored.Links = append(stored.Links, name)
			} else if f.executable {
				stored.Executable = append(stored.Executable, name)
			}
			return writeFile(root, vendored.StoredName(name), f)
		})
		if name, isForeign := errors.AsType[foreignName](err); isForeign {
			return stored, diag.Errorf(CodeUnsafePackage, "%s cannot be vendored\n"+
				"The name %q in its package is not in UTF-8, "+
				"so not every system can check it out. If no module needs it, list %q in ignore, and update the lock.",
				address, string(name), name.pattern()).About(address)
		}
		if err != nil {
			return stored, err
		}
	}
	slices.Sort(stored.Links)
	slices.Sort(stored.Executable)
	return stored, nil
}

// publish moves the drafted packages into the vendored copy, and only then has the index name them.
func (c *vendorChange) publish(both vendored.Index, isNew bool) error {
	dir, moved := c.dir, c.added
	if isNew {
		// The draft becomes the vendored copy as a whole.
		dir, moved = c.draft, nil
	}
	for _, name := range moved {
		// A folder of this name is damaged, or was left by a killed run.
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(c.draft, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	c.rewritten = !hasContent(filepath.Join(dir, vendored.IndexName), c.after.Encode())
	for name, content := range gitSettings {
		c.rewritten = c.rewritten || !hasContent(filepath.Join(dir, name), []byte(content))
		if err := replaceFile(filepath.Join(dir, name), []byte(content)); err != nil {
			return err
		}
	}
	if err := replaceFile(filepath.Join(dir, vendored.IndexName), both.Encode()); err != nil || !isNew {
		return err
	}
	return os.Rename(c.draft, c.dir)
}

// settle leaves the vendored copy with the new lock's packages alone, and returns those that it removed.
func (c *vendorChange) settle() (removed []string, err error) {
	if err := replaceFile(filepath.Join(c.dir, vendored.IndexName), c.after.Encode()); err != nil {
		return nil, err
	}
	return c.keepOnly(c.after)
}

// undo takes the new packages out again. It needs no free space.
func (c *vendorChange) undo() error {
	// Going back to an index that was damaged would remove every package.
	if c.before.Version == 0 {
		return nil
	}
	if err := c.index.Restore(); err != nil {
		return err
	}
	_, err := c.keepOnly(c.before)
	return err
}

func (c *vendorChange) keepOnly(kept vendored.Index) (removed []string, err error) {
	removed, err = unusedPackages(c.dir, kept)
	for _, name := range removed {
		err = errors.Join(err, os.RemoveAll(filepath.Join(c.dir, name)))
	}
	return removed, err
}

func unusedPackages(dir string, kept vendored.Index) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if _, used := kept.Packages[entry.Name()]; !used && vendored.IsPackageName(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// replaceFile replaces a file at once, unless it has the content already. It never writes through a link.
// It removes the drafts of a killed run in either case.
func replaceFile(path string, content []byte) error {
	if err := atomicfile.RemoveDrafts(path); err != nil || hasContent(path, content) {
		return err
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return atomicfile.Write(path, content)
}

func hasContent(path string, content []byte) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(content)) {
		return false
	}
	current, err := os.ReadFile(path)
	return err == nil && bytes.Equal(current, content)
}

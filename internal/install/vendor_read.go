package install

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/hash"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/vendored"
)

// fromVendored restores a locked package from the vendored copy into the scratch folder, and verifies it there.
func (s *session) fromVendored(address string, entry lock.Entry) (*packageCopy, error) {
	return s.restore(s.vendored, address, entry, s.locked.Ignore)
}

func (s *session) restore(v *vendorFolder, address string, entry lock.Entry, ignore []string) (*packageCopy, error) {
	stored, exists := v.Find(entry)
	if !exists {
		return nil, diag.Errorf(CodeVendorOutdated, "%s is not in %s\n"+
			"It is locked as %s. Where it can be downloaded, run guard vendor and commit the folder.",
			address, vendorDir, entry.Label()).About(address)
	}
	differs := func(cause string) error {
		return diag.Errorf(CodeVendorOutdated, "The vendored copy of %s differs from the module lock\n%s/%s %s. %s",
			address, vendorDir, stored.Package, cause, vendorRemedy).About(address)
	}

	if v.restored[stored.Package] == "" {
		dir, err := s.newFolder()
		if err != nil {
			return nil, err
		}
		root := filepath.Join(dir, packageFolder)
		changed, err := v.unpack(stored.Package, root)
		if link, escapes := errors.AsType[escapingLink](err); escapes {
			return nil, diag.Errorf(CodeUnsafePackage, "The package of %s has a link that leads out of it\n"+
				"A vendored copy cannot hold %s. If no module needs it, list it in ignore, and update the lock.",
				address, string(link)).About(address)
		}
		if errors.Is(err, syscall.ENOSPC) {
			return nil, err
		}
		if err != nil {
			return nil, differs("cannot be read: " + err.Error())
		}
		if changed != "" {
			return nil, differs("has changed in " + changed)
		}
		v.restored[stored.Package] = root
	}

	restored := &packageCopy{root: v.restored[stored.Package], subdir: stored.Dir, entry: entry}
	// Git keeps no empty folder, and a module can be one. Every link here stays inside.
	if os.MkdirAll(restored.moduleDir(), 0o755) != nil || !s.hasHash(restored, entry.Hash, ignore) {
		return nil, differs("does not have the locked hash")
	}
	return restored, nil
}

// An escapingLink is the name of a link whose target is outside its package.
type escapingLink string

func (l escapingLink) Error() string { return string(l) + " leads out of its package" }

// unpack copies a package to the new folder dir. If its files are not those of the index, it names the ones that differ.
func (v *vendorFolder) unpack(name, dir string) (changed string, err error) {
	// These refuse any path that leaves the folder, by whatever links.
	from, err := os.OpenRoot(v.dir)
	if err != nil {
		return "", err
	}
	defer func() { _ = from.Close() }() // Closing a folder loses nothing.
	if err := os.Mkdir(dir, 0o755); err != nil {
		return "", err
	}
	to, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer func() { _ = to.Close() }()

	stored, digests, links := v.Packages[name], map[string]string{}, map[string]file{}
	realNames := map[string]string{}
	for file := range stored.Files {
		realNames[vendored.StoredName(file)] = file
	}
	err = fs.WalkDir(from.FS(), name, func(at string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) || err == nil && entry.IsDir() {
			return nil
		}
		if err != nil {
			return err
		}
		inside := strings.TrimPrefix(at, name+"/")
		realName, listed := realNames[inside]
		if inside = cmp.Or(realName, inside); !listed || !entry.Type().IsRegular() {
			// A file browser can leave a dotfile behind. It is not restored, and no hash covers it.
			if listed || !hash.IsHidden(inside) {
				digests[inside] = "unexpected"
			}
			return nil
		}
		f := file{executable: slices.Contains(stored.Executable, inside)}
		if f.content, err = from.ReadFile(at); err != nil {
			return err
		}
		if digests[inside] = f.digest(); slices.Contains(stored.Links, inside) {
			links[inside] = f
			return to.MkdirAll(path.Dir(inside), 0o755)
		}
		return writeFile(to, inside, f)
	})
	if changed = differences(digests, stored.Files); err != nil || changed != "" {
		return changed, err
	}
	return "", makeLinks(to, links)
}

func writeFile(root *os.Root, name string, f file) error {
	mode := fs.FileMode(0o644)
	if f.executable {
		mode = 0o755
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	return root.WriteFile(name, f.content, mode)
}

// makeLinks comes last, so that nothing is written through a link.
func makeLinks(root *os.Root, links map[string]file) error {
	names := slices.Sorted(maps.Keys(links))
	for _, name := range names {
		target := string(links[name].content)
		if path.IsAbs(target) || !filepath.IsLocal(filepath.FromSlash(path.Join(path.Dir(name), target))) {
			return escapingLink(name)
		}
		if root.Symlink(filepath.FromSlash(target), name) != nil {
			// Where links cannot be made, git too leaves a file that holds the target. The hash is the same.
			if err := writeFile(root, name, links[name]); err != nil {
				return err
			}
		}
	}
	// A target can also leave by way of another link.
	for _, name := range names {
		if _, err := root.Stat(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return escapingLink(name)
		}
	}
	return nil
}

package lock

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/hash"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
)

// hashes lives as long as the trees do. A provider loads its tree once, so it hashes each package once, and a command
// that changes the installed files loads a new tree.
var hashes cache.Cache[hashKey, string]

type hashKey struct {
	mod    *module.Module
	ignore string
}

// A folder holds a module that is part of a package.
type folder struct {
	// name is the path below the package's root, as the sources spell it.
	name string
	// path is where the engine reads the module.
	path string
}

// localFolders returns the folder of the module, and of each local module that it calls, directly or not.
// Names follow the sources. The manifest's folders have links resolved, which two copies of a package need not share.
func localFolders(mod *module.Module, name string) []folder {
	folders := []folder{{name: name, path: cmp.Or(mod.StoredAt, mod.Path)}}
	for _, child := range mod.Children {
		if !child.IsDownloaded() {
			relative := norm.NFC.String(strings.ReplaceAll(child.Installed.Source, `\`, "/"))
			folders = append(folders, localFolders(child, path.Join(name, relative))...)
		}
	}
	return folders
}

// hashPackage hashes the unpatched files below root, in which the module has the given folders.
func hashPackage(tree *module.Tree, mod *module.Module, root string, folders []folder, ignore []string) (string, error) {
	return hashes.Get(hashKey{mod, strings.Join(ignore, "\x00")}, func() (string, error) {
		ignored := ignorerOf(ignore, folders)
		// An example that calls ../.. lies inside its module, and its state and plans are no part of that.
		var workDir string
		if !mod.IsDownloaded() {
			workDir, _ = pathBelow(root, tree.WorkDir)
		}

		sum, err := hashFiles(tree, root, folders, func(name string) bool { return name == workDir || ignored(name) })
		if err != nil {
			return "", atCall(mod, diag.Errorf(CodeBadInstall, "The files of %s cannot be hashed\n"+
				"The cause: %v. Run init again, or list the path in ignore.", mod.Address, err))
		}
		return sum, nil
	})
}

func hashFiles(tree *module.Tree, root string, folders []folder, skip func(name string) bool) (string, error) {
	loaded, err := configurationFiles(folders)
	if err != nil {
		return "", err
	}
	return hash.Dir(root, hash.Options{
		Skip: skip, Loaded: loaded, Authored: tree.AuthoredPath, ReadDir: tree.AuthoredEntries,
	})
}

// A Package is a copy of a package in any folder, installed or not.
type Package struct {
	Root string
	// Subdir is the called module's folder below Root, with forward slashes. It is "." for Root itself.
	Subdir string
	// Tree is what module.Reader.Folder reads in that folder.
	Tree *module.Tree
}

func (p Package) folders() []folder { return localFolders(p.Tree.Root, norm.NFC.String(p.Subdir)) }

// Hash returns the hash that a lock with these patterns would have for the package.
func (p Package) Hash(ignore []string) (string, error) {
	return hashFiles(p.Tree, p.Root, p.folders(), ignorerOf(ignore, p.folders()))
}

// Ignorer returns a function that reports whether the patterns match a path below Root, with forward slashes.
func (p Package) Ignorer(ignore []string) func(name string) bool {
	ignored := ignorerOf(ignore, p.folders())
	return func(name string) bool { return ignored(norm.NFC.String(name)) }
}

// configurationFiles returns the path of each file that either engine would load, so that both get the same hash.
func configurationFiles(folders []folder) (map[string]string, error) {
	files := map[string]string{}
	for _, used := range folders {
		entries, err := os.ReadDir(used.path)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if module.KindOf(entry.Name()) != module.ConfigKind {
				continue
			}
			// No engine can load a link that leads nowhere, or to a folder.
			at := filepath.Join(used.path, entry.Name())
			if info, err := os.Stat(at); err == nil && info.Mode().IsRegular() {
				files[path.Join(used.name, norm.NFC.String(entry.Name()))] = at
			}
		}
	}
	return files, nil
}

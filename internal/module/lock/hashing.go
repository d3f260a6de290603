package lock

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/lock/hash"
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
	folders := []folder{{name: name, path: mod.Path}}
	for _, child := range mod.Children {
		if !isDownloaded(child) {
			relative := norm.NFC.String(strings.ReplaceAll(child.Installed.Source, `\`, "/"))
			folders = append(folders, localFolders(child, path.Join(name, relative))...)
		}
	}
	return folders
}

// hashPackage hashes the unpatched files below root, in which the module has the given folders.
func hashPackage(tree *module.Tree, mod *module.Module, root string, folders []folder, ignore []string) (string, error) {
	return hashes.Get(hashKey{mod, strings.Join(ignore, "\x00")}, func() (string, error) {
		bases := []string{"."}
		for _, used := range folders {
			bases = append(bases, used.name)
		}
		ignored := ignorer(ignore, bases)
		// An example that calls ../.. lies inside its module, and its state and plans are no part of that.
		var workDir string
		if !isDownloaded(mod) {
			workDir, _ = pathBelow(root, tree.WorkDir)
		}

		var sum string
		loaded, err := configurationFiles(folders)
		if err == nil {
			sum, err = hash.Dir(root, hash.Options{
				Skip:     func(name string) bool { return name == workDir || ignored(name) },
				Loaded:   loaded,
				Authored: tree.AuthoredPath,
			})
		}
		if err != nil {
			return "", atCall(mod, diag.Errorf(CodeBadInstall, "The files of %s cannot be hashed\n"+
				"The cause: %v. Run init again, or list the path in ignore.", mod.Address, err))
		}
		return sum, nil
	})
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
			if !slices.Contains([]string{".tf", ".tofu"}, path.Ext(strings.TrimSuffix(entry.Name(), ".json"))) {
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

package lock

import (
	"os"
	"path"
	"path/filepath"

	"github.com/hashicorp/go-version"
	"golang.org/x/text/unicode/norm"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

// A download is a module that is not local, and the package that init fetched for it.
type download struct {
	*module.Module

	source source.Source
	// root is the package's folder. The module's own is below it where the source has a subdirectory.
	root    string
	folders []folder
}

func downloadsOf(tree *module.Tree) ([]download, error) {
	var downloads []download
	for _, mod := range lists.Filter(tree.Modules, (*module.Module).IsDownloaded) {
		found, err := locate(tree, mod)
		if err != nil {
			return nil, err
		}
		downloads = append(downloads, found)
	}
	return downloads, nil
}

// locate finds the package, which the manifest does not name: init puts each in a folder named for its key.
func locate(tree *module.Tree, mod *module.Module) (download, error) {
	root := tree.OnDisk(filepath.Join(tree.DataDir(), "modules", mod.Key))
	found := download{Module: mod, source: source.Parse(mod.Installed.Source), root: root}

	subdir, inside := pathBelow(found.root, tree.OnDisk(mod.Path))
	if !inside {
		return found, atCall(mod, diag.Errorf(CodeBadInstall, "%s is not installed where guard expects it\n"+
			"The list of installed modules has it in %s, which is outside %s. Delete the data directory and run init again. "+
			"If that does not help, this engine needs a newer guard.", mod.Address, mod.Installed.Dir, found.root))
	}
	needsVersion := mod.Installed.Version != "" || found.source.FromRegistry() && !mod.Unlisted
	if _, err := version.NewVersion(mod.Installed.Version); err != nil && needsVersion {
		return found, atCall(mod, diag.Errorf(CodeBadInstall, "The installed version of %s is not known\n"+
			"The list of installed modules has no valid one. Run init again. "+
			"If that does not help, this engine needs a newer guard.", mod.Address))
	}
	found.folders = localFolders(mod, subdir)
	return found, nil
}

// pathBelow returns the way from the folder top down to dir, however links spell the way to top.
func pathBelow(top, dir string) (below string, inside bool) {
	wanted, err := os.Stat(top)
	for below = "."; err == nil; dir = filepath.Dir(dir) {
		if here, err := os.Stat(dir); err == nil && os.SameFile(here, wanted) {
			return norm.NFC.String(below), true
		}
		if dir == filepath.Dir(dir) {
			break
		}
		below = path.Join(filepath.Base(dir), below)
	}
	return "", false
}

func (d download) entry(tree *module.Tree, ignore []string) (Entry, error) {
	hash, err := hashPackage(tree, d.Module, d.root, d.folders, ignore)
	return Entry{Source: d.source.String(), Version: d.Installed.Version, Hash: hash}, err
}

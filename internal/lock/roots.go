package lock

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// RootsBelow returns the root modules in and below top that call a module which is not local, or have or ask for
// a lock. file is the lock's name, and can be empty.
func RootsBelow(top, file string) (dirs []string, failures []roots.Report, err error) {
	if filepath.IsAbs(os.Getenv("TF_DATA_DIR")) || filepath.IsAbs(file) {
		return nil, nil, diag.Errorf(diag.CodeInvalidArgument,
			"Several root modules cannot share a data directory or a lock\n"+
				"With -recursive, TF_DATA_DIR and -file must be relative to each root module.")
	}
	candidates, failures := roots.Candidates(host.Disk, []string{top})
	// Either engine's view will do.
	options := module.Options{Partial: true, Outdated: true, Engine: module.OpenTofu, Shared: module.NewSharedFiles()}
	dirs = roots.Visit(host.Disk, candidates, nil, func(dir string) (*module.Tree, string) {
		// The command itself says why a folder cannot be read.
		tree, err := module.LoadWith(dir, options)
		if err == nil && !needsLock(tree, cmp.Or(file, DefaultFile)) {
			return tree, ""
		}
		return tree, dir
	})
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" }), failures, nil
}

func needsLock(tree *module.Tree, file string) bool {
	if _, err := os.Lstat(module.Absolute(tree.WorkDir, file)); err == nil || len(tree.Missing) > 0 {
		return true
	}
	for _, mod := range tree.Modules {
		for symbol := range mod.Config.Resources {
			if symbol.Kind == addrs.Data && strings.HasPrefix(symbol.Name, BlockType+".") {
				return true
			}
		}
	}
	return slices.ContainsFunc(tree.Modules, (*module.Module).IsDownloaded)
}

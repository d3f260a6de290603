package patch

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// checkUndamaged refuses each file that has guard's edits although the record does not know it as it is.
func checkUndamaged(trees []*module.Tree) diag.Diagnostics {
	workDir, recorded := trees[0].WorkDir, trees[0].Patches()
	modulesDir := module.ModulesDir(workDir)
	damaged := map[string]bool{}
	for _, mod := range modulesOf(trees) {
		for _, file := range mod.Config.Files {
			if !record.HasMark(file.Content) {
				continue
			}
			// The package's author may have published a file that guard generated for a root module of theirs.
			own := generatedNames(rootID(workDir, mod))
			isForeign := record.IsGenerated(host.Disk, file.Path) && !slices.Contains(own[:], filepath.Base(file.Path))
			_, installed := module.InstalledName(modulesDir, file.Path)
			damaged[file.Path] = installed && !isForeign
		}
		// The record that says what a diff did to this package is lost.
		marker := filepath.Join(modulesDir, mod.Key, record.MarkerName)
		if _, err := os.Lstat(marker); err == nil {
			_, damaged[marker] = trees[0].AuthoredPath(marker)
		}
	}
	for name := range cmp.Or(recorded, &record.Record{}).Files {
		if recorded.WasEdited(host.Disk, modulesDir, name) {
			damaged[filepath.Join(modulesDir, filepath.FromSlash(name))] = true
		}
	}
	var found diag.Diagnostics
	for _, path := range slices.Sorted(maps.Keys(damaged)) {
		if damaged[path] {
			found = append(found, editedByHand(module.Relative(workDir, path)))
		}
	}
	return found
}

func editedByHand(name string) diag.Diagnostic {
	return diag.Errorf(record.CodeDamaged, "%s has changed since guard patched it\n"+
		"Guard cannot tell its own edits from the others, and leaves the file alone. Save what you need of it. %s "+
		"If the file comes back like this, the package was published with guard's marks in it: "+
		"ask its author to remove them.",
		name, record.ReinstallAdvice)
}

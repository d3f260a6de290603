// Package roots finds the root modules of a repository.
package roots

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Report is what a command found in one root module.
type Report struct {
	// Dir is the root module's folder, spelled as it was given or found.
	Dir         string
	Diagnostics diag.Diagnostics
}

// NameRoot says which root module is meant in each diagnostic that has no file to show it.
func (r Report) NameRoot() {
	for i, d := range r.Diagnostics {
		if d.Range.Filename == "" {
			r.Diagnostics[i].Detail = strings.TrimSpace(d.Detail + "\n\nThe root module is " + r.Dir + ".")
		}
	}
}

// Candidates lists the folders that have configuration files, without hidden folders and downloaded modules.
func Candidates(tops []string) (dirs []string, failures []Report) {
	fail := func(dir, format string, args ...any) {
		failures = append(failures, Report{dir, diag.Diagnostics{diag.Errorf(module.CodeUnreadable, format, args...)}})
	}
	for _, top := range tops {
		before, listed := len(dirs)+len(failures), map[string]bool{}
		// The separator makes the walk follow top itself where that is a link. No error is returned to it.
		_ = filepath.WalkDir(top+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			hidden := entry != nil && strings.HasPrefix(entry.Name(), ".") && filepath.Clean(path) != filepath.Clean(top)
			switch dir := filepath.Dir(path); {
			case err != nil:
				fail(path, "A folder cannot be read\n%v", err)
			case entry.IsDir() && (hidden || holdsDownloads(path)):
				return filepath.SkipDir
			case !entry.IsDir() && !hidden && module.KindOf(entry.Name()) == module.ConfigKind && !listed[dir]:
				listed[dir], dirs = true, append(dirs, dir)
			}
			return nil
		})
		if len(dirs)+len(failures) == before {
			fail(top, "There is no configuration in or below %s\nNo folder there has a .tf file. Check the path.", top)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), failures
}

// holdsDownloads recognizes a data directory by its manifest, since TF_DATA_DIR can give it any name.
func holdsDownloads(dir string) bool {
	name := filepath.Base(dir)
	return name == module.VendorDir || name == "node_modules" ||
		name == "modules" && exists(filepath.Join(dir, "modules.json"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Package roots finds the root modules of a repository.
package roots

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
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
func Candidates(files host.Files, tops []string) (dirs []string, failures []Report) {
	return candidates(files, tops, false)
}

// These are the names of Terragrunt's file in a unit's folder, and of the hidden folder where it generates a stack's units.
const (
	UnitFile = "terragrunt.hcl"
	stackDir = ".terragrunt-stack"
)

// CandidatesAndUnits is Candidates with the folders that have a UnitFile, in either syntax.
func CandidatesAndUnits(files host.Files, tops []string) (dirs []string, failures []Report) {
	return candidates(files, tops, true)
}

func candidates(files host.Files, tops []string, withUnits bool) (dirs []string, failures []Report) {
	fail := func(dir, format string, args ...any) {
		failures = append(failures, Report{dir, diag.Diagnostics{diag.Errorf(module.CodeUnreadable, format, args...)}})
	}
	// walk follows no link, unless it is given one.
	var walk func(dir string)
	walk = func(dir string) {
		if HoldsDownloads(files, dir) {
			return
		}
		entries, err := files.ReadDir(dir)
		if err != nil {
			fail(dir, "A folder cannot be read\n%v", err)
		}
		for _, entry := range entries {
			switch name := entry.Name(); {
			case strings.HasPrefix(name, ".") && (name != stackDir || !withUnits):
			case entry.IsDir():
				walk(filepath.Join(dir, name))
			case module.KindOf(name) == module.ConfigKind, withUnits && strings.TrimSuffix(name, ".json") == UnitFile:
				dirs = append(dirs, filepath.Clean(dir))
			}
		}
	}
	for _, top := range tops {
		before := len(dirs) + len(failures)
		// With the separator, the system refuses what is no folder, and does not wait on a pipe.
		walk(top + string(filepath.Separator))
		if len(dirs)+len(failures) == before {
			fail(top, "There is no configuration in or below %s\nNo folder there has a .tf file. Check the path.", top)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), failures
}

// HoldsDownloads reports whether what is in a folder was downloaded. It recognizes a data directory by its manifest,
// since TF_DATA_DIR can give it any name.
func HoldsDownloads(files host.Files, dir string) bool {
	name := filepath.Base(dir)
	if name == "modules" {
		_, err := files.Stat(filepath.Join(dir, "modules.json"))
		return err == nil
	}
	return name == module.VendorDir || name == "node_modules"
}

// RepositoryTop returns the top of the git repository that an absolute path is in, or "". It does not ask git, which
// refuses a checkout that another user owns, as in a job's container.
func RepositoryTop(files host.Files, dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := files.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

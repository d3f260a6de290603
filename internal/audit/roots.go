package audit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Report is what the audit of one root module found.
type Report struct {
	// Dir is the root module's folder, spelled as it was given or found.
	Dir         string
	Diagnostics diag.Diagnostics
}

// Folders runs Gate on the root module in each folder or, if recursive, on every root module in and below them.
// A root that cannot be read does not stop the others. A mistake in a file that several share is reported once.
func Folders(dirs []string, recursive bool, request Request) []Report {
	var reports []Report
	if recursive {
		dirs, reports = configurationsBelow(dirs)
	}
	var audited []Report
	called := map[string]bool{}
	// Only one tree is in memory at a time. So a folder is audited before it is known whether another one calls it.
	for _, dir := range dirs {
		tree, err := loadRoot(dir)
		if err != nil {
			audited = append(audited, Report{dir, diag.Diagnostics{diag.FromError(err)}})
			continue
		}
		for _, mod := range tree.Modules[1:] {
			called[mod.Config.Dir] = true
		}
		audited = append(audited, Report{dir, Gate(tree, request)})
	}
	for _, report := range audited {
		if !recursive || !called[realPath(report.Dir, ".")] || isAlsoRoot(report.Dir) {
			reports = append(reports, report)
		}
	}
	if len(reports) > 1 {
		nameRoots(reports)
	}
	return withoutRepeats(reports)
}

func loadRoot(dir string) (*module.Tree, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, diag.Errorf(module.CodeUnreadable, "There is no folder %s\nCheck the path.", dir)
	case err == nil && !info.IsDir():
		return nil, diag.Errorf(module.CodeUnreadable, "%s is not a folder\nName the folder of a root module. "+
			"Give a variables file with -var-file.", dir)
	}
	return module.LoadWith(dir, module.Options{Partial: true})
}

// nameRoots says which root is meant in each diagnostic that has no file to show it.
func nameRoots(reports []Report) {
	for _, report := range reports {
		for i, d := range report.Diagnostics {
			if d.Range.Filename == "" {
				report.Diagnostics[i].Detail = strings.TrimSpace(d.Detail + "\n\nThe root module is " + report.Dir + ".")
			}
		}
	}
}

// configurationsBelow lists the folders that have configuration files, without hidden folders and downloaded modules.
func configurationsBelow(tops []string) (dirs []string, failures []Report) {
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
			case !entry.IsDir() && !hidden && isConfigFile(entry.Name()) && !listed[dir]:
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
	return name == "modules.vendor" || name == "node_modules" ||
		name == "modules" && exists(filepath.Join(dir, "modules.json"))
}

func isConfigFile(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu"
}

// isAlsoRoot reports whether a module that others call is run by itself too: it has been initialized, or it has
// variables files or tests of its own.
func isAlsoRoot(dir string) bool {
	entries, _ := os.ReadDir(dir) // The folder has just been loaded.
	return len(module.TestFiles(dir, module.DefaultTestDir)) > 0 || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := strings.TrimSuffix(entry.Name(), ".json")
		return name == ".terraform" || name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func realPath(dir, name string) string {
	absolute, _ := filepath.Abs(module.Absolute(dir, name)) // Without a current directory, no root could be loaded.
	return module.RealPath(absolute)
}

// withoutRepeats removes what an earlier root has reported at the same place.
func withoutRepeats(reports []Report) []Report {
	type identity struct {
		file, summary string
		line, column  int
		code          diag.Code
		severity      diag.Severity
	}
	firstRoot := map[identity]int{}
	for i, report := range reports {
		reports[i].Diagnostics = slices.DeleteFunc(report.Diagnostics, func(d diag.Diagnostic) bool {
			start := d.Range.Start
			id := identity{realPath(report.Dir, d.Range.Filename), d.Summary, start.Line, start.Column, d.Code, d.Severity}
			switch {
			case d.Code == module.CodeUnreadable && start.Line > 0:
				// The summary spells the file's name from each root.
				id.summary = ""
			case d.Code == module.CodeUnknownEngine:
				// One setting is the remedy for all roots.
				id.file = ""
			}
			if _, seen := firstRoot[id]; !seen {
				firstRoot[id] = i
			}
			return firstRoot[id] != i
		})
	}
	return reports
}

package audit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/vendored"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// Folders runs gate on the root module in each folder or, if recursive, on every root module in and below them.
// A root that cannot be read does not stop the others. A mistake in a file that several share is reported once.
func Folders(dirs []string, recursive bool, request Request) []roots.Report {
	shared := module.NewSharedFiles()
	type audited struct {
		dir    string
		audits []unsettled
	}
	visit := func(dir string) (*module.Tree, audited) {
		tree, err := loadRoot(dir, request, shared)
		if err != nil {
			return nil, audited{dir, []unsettled{{found: diag.Diagnostics{diag.FromError(err)}}}}
		}
		return tree, audited{dir, gate(tree, request)}
	}
	var reports []roots.Report
	results := make([]audited, len(dirs))
	if recursive {
		var candidates []string
		candidates, reports = roots.Candidates(host.Disk, dirs)
		results = roots.Visit(host.Disk, candidates, visit)
	} else {
		roots.InParallel(dirs, func(i int, dir string) { _, results[i] = visit(dir) })
	}
	// Baselines come only now, so that they see the roots in order, and no folder that turned out to be a called module.
	for _, result := range results {
		var found diag.Diagnostics
		for _, audit := range result.audits {
			found = append(found, audit.shown()...)
		}
		reports = append(reports, roots.Report{Dir: result.dir, Diagnostics: sortedOnce(found)})
	}
	if len(reports) > 1 {
		for _, report := range reports {
			report.NameRoot()
		}
	}
	return withoutRepeats(reports)
}

func loadRoot(dir string, request Request, shared *module.SharedFiles) (*module.Tree, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, diag.Errorf(module.CodeUnreadable, "There is no folder %s\nCheck the path.", dir)
	case err == nil && !info.IsDir():
		return nil, diag.Errorf(module.CodeUnreadable, "%s is not a folder\nName the folder of a root module. "+
			"Give a variables file with -var-file.", dir)
	}
	options := module.Options{Partial: true, Shared: shared}
	tree, err := module.LoadWith(dir, options)
	if err != nil && diag.FromError(err).Code == module.CodeUnknownEngine && len(request.Engines) > 0 {
		options.Engine = request.Engines[0].Engine
		tree, err = module.LoadWith(dir, options)
	}
	if err != nil || !request.SkipUninstalled || len(tree.Missing) == 0 {
		return tree, err
	}
	return withVendored(tree, request)
}

// withVendored takes what a tree lacks from the vendored copy. Without a copy and a lock that can be read, it returns
// the tree as it is: the modules are then skipped, and it is for guard vendor -check to say why.
func withVendored(tree *module.Tree, request Request) (*module.Tree, error) {
	index, unreadable := vendored.Read(filepath.Join(tree.WorkDir, module.VendorDir))
	if unreadable == nil {
		assignments, _ := eval.ReadAssignments(tree, request.Variables) // Run reports what cannot be read.
		settings, _ := lock.SettingsOf(tree, eval.Root(tree, eval.Options{Assignments: assignments}), "")
		if locked, _ := lock.Read(tree.WorkDir, settings.File); locked != nil {
			return tree.WithVendored(index.InPlace(tree.WorkDir, locked))
		}
	}
	return tree, nil
}

func realPath(dir, name string) string {
	absolute, _ := filepath.Abs(module.Absolute(dir, name)) // Without a current directory, no root could be loaded.
	return module.RealPath(absolute)
}

// withoutRepeats removes what an earlier root has reported at the same place.
func withoutRepeats(reports []roots.Report) []roots.Report {
	type identity struct {
		file, summary, rule string
		line, column        int
		code                diag.Code
		severity            diag.Severity
	}
	firstRoot := map[identity]int{}
	for i, report := range reports {
		reports[i].Diagnostics = slices.DeleteFunc(report.Diagnostics, func(d diag.Diagnostic) bool {
			start := d.Range.Start
			id := identity{
				realPath(report.Dir, d.Range.Filename), d.Summary, d.Identity.Rule,
				start.Line, start.Column, d.Code, d.Severity,
			}
			switch {
			case d.Code == diag.CodeUndecided:
				// The rule is a place, which each root spells in its own way.
				id.rule = ""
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

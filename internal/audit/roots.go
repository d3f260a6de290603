package audit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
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
		opened, err := openRoot(dir, request, shared)
		if err != nil {
			return nil, audited{dir, []unsettled{{found: diag.Diagnostics{diag.FromError(err)}}}}
		}
		return opened.Tree, audited{dir, gate(opened, request)}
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

func openRoot(dir string, request Request, shared *module.SharedFiles) (*deployment.Deployment, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, diag.Errorf(module.CodeUnreadable, "There is no folder %s\nCheck the path.", dir)
	case err == nil && !info.IsDir():
		return nil, diag.Errorf(module.CodeUnreadable, "%s is not a folder\nName the folder of a root module. "+
			"Give a variables file with -var-file.", dir)
	}
	options := deployment.Options{Variables: request.Variables, Vendored: request.SkipUninstalled, Shared: shared}
	if len(request.Engines) > 0 {
		options.LikelyEngine = request.Engines[0].Engine
	}
	return deployment.OpenAuthored(dir, options)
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

package audit

import (
	"cmp"
	"maps"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/providers"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A merger makes one finding of those that several deployments have for one cause, such as a mistake in a module that
// they all call. That finding is the most severe of them, and lists the deployments.
type merger struct {
	// byCause has several findings for a cause only where one deployment has several.
	byCause map[cause][]*mergedFinding
	byRoot  map[string][]*mergedFinding
}

type mergedFinding struct {
	diag.Diagnostic

	// dir is the root module that its file names start from.
	dir string
}

// A cause is the same in every deployment that has a finding, whatever the addresses of the module calls there.
type cause struct {
	code diag.Code
	// blamed is the line to edit, and site is where the trace ends.
	blamed, site place
	// check tells apart the checks of one code, such as the validations of a variable.
	check string
}

type place struct {
	file         string
	line, column int
}

func newMerger() *merger {
	return &merger{byCause: map[cause][]*mergedFinding{}, byRoot: map[string][]*mergedFinding{}}
}

// add takes all that is shown for one deployment.
func (m *merger) add(name string, report roots.Report) {
	seen, realPaths := map[cause]int{}, map[string]string{}
	placeOf := func(at hcl.Range) place {
		if realPaths[at.Filename] == "" {
			realPaths[at.Filename] = deployment.RealDir(host.Disk, module.Absolute(report.Dir, at.Filename))
		}
		return place{realPaths[at.Filename], at.Start.Line, at.Start.Column}
	}
	for _, found := range report.Diagnostics {
		// The root modules that call one download share its files.
		maps.Copy(realPaths, found.StoredAt)
		// A deployment's second finding of a cause joins the second of the others, so none of its own is lost.
		key := causeOf(found, placeOf)
		if seen[key] == len(m.byCause[key]) {
			m.byCause[key] = append(m.byCause[key], &mergedFinding{})
		}
		merged := m.byCause[key][seen[key]]
		seen[key]++
		names := merged.Deployments
		if name != "" {
			names = append(names, name)
		}
		if merged.Code == "" || found.Severity < merged.Severity {
			if merged.dir != report.Dir || merged.Code == "" {
				m.byRoot[report.Dir] = append(m.byRoot[report.Dir], merged)
			}
			merged.Diagnostic, merged.dir = found, report.Dir
		}
		merged.Deployments = names
	}
}

func causeOf(found diag.Diagnostic, placeOf func(hcl.Range) place) cause {
	key := cause{code: found.Code, blamed: placeOf(found.Range), check: cmp.Or(found.Identity.Rule, found.Summary)}
	if len(found.Trace) > 0 {
		// A trace that ends on the blamed line says no more than none.
		if site := placeOf(found.Trace[len(found.Trace)-1].Range); site.file != key.blamed.file || site.line != key.blamed.line {
			key.site = site
		}
	}
	switch {
	case found.Code == diag.CodeUndecided:
		// Its rule is a place, which each root spells in its own way.
		key.check = found.Summary
	case found.Code == module.CodeUnreadable && found.Range.Start.Line > 0:
		// The summary spells the file's name from each root.
		key.check = ""
	case found.Code == module.CodeUnknownEngine:
		// One setting is the remedy for all roots.
		key.blamed = place{}
	case found.Code == providers.CodeUnavailable:
		key.blamed, key.site = place{}, place{}
	}
	return key
}

// of returns the findings that are shown with a root module. It returns them only once.
func (m *merger) of(dir string) diag.Diagnostics {
	var found diag.Diagnostics
	for _, merged := range m.byRoot[dir] {
		if merged.dir == dir {
			found = append(found, merged.Diagnostic)
		}
	}
	delete(m.byRoot, dir)
	return found
}

package format

import (
	"io"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
)

// jsonVersion changes only if a field is removed or changes its meaning.
const jsonVersion = 1

type jsonReport struct {
	Version     int              `json:"version"`
	Diagnostics []jsonDiagnostic `json:"diagnostics"`
	Coverage    *audit.Coverage  `json:"coverage,omitempty"`
	// Deployments is nil except in a review.
	Deployments []jsonDeployment `json:"deployments,omitzero"`
}

type jsonDeployment struct {
	Name      string       `json:"name"`
	Root      string       `json:"root"`
	Workspace string       `json:"workspace,omitempty"`
	VarFiles  []string     `json:"var_files,omitempty"`
	Affected  bool         `json:"affected"`
	New       bool         `json:"new,omitempty"`
	Changes   []jsonChange `json:"changes"`
}

type jsonChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address,omitempty"`
	Action          string `json:"action"`
	File            string `json:"file,omitempty"`
	Line            int    `json:"line,omitempty"`
}

type jsonDiagnostic struct {
	Code        string     `json:"code"`
	Severity    string     `json:"severity"`
	Summary     string     `json:"summary"`
	Detail      string     `json:"detail,omitempty"`
	File        string     `json:"file,omitempty"`
	Line        int        `json:"line,omitempty"`
	Column      int        `json:"column,omitempty"`
	Address     string     `json:"address,omitempty"`
	Trace       []jsonStep `json:"trace,omitempty"`
	Fix         string     `json:"fix,omitempty"`
	Deployments []string   `json:"deployments,omitempty"`
}

type jsonStep struct {
	Address string `json:"address"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
}

func writeJSON(w io.Writer, entries []entry, options Options) error {
	report := jsonReport{Version: jsonVersion, Diagnostics: []jsonDiagnostic{}, Coverage: options.Coverage}
	if options.Review != nil {
		report.Deployments = []jsonDeployment{}
	}
	for _, one := range reviewedIn(options) {
		changes := []jsonChange{}
		for _, c := range one.Changes {
			changes = append(changes, jsonChange{c.Address, c.PreviousAddress, string(c.Action), c.At.Filename, c.At.Start.Line})
		}
		report.Deployments = append(report.Deployments,
			jsonDeployment{one.Name, one.Root, one.Workspace, one.VarFiles, one.IsAffected, one.IsNew, changes})
	}
	for _, e := range entries {
		var trace []jsonStep
		for _, step := range e.steps {
			trace = append(trace, jsonStep{
				Address: step.Address, File: step.Range.Filename, Line: step.Range.Start.Line,
			})
		}
		report.Diagnostics = append(report.Diagnostics, jsonDiagnostic{
			Code:        string(e.Code),
			Severity:    e.Severity.String(),
			Summary:     e.Summary,
			Detail:      e.Detail,
			File:        e.Range.Filename,
			Line:        e.Range.Start.Line,
			Column:      e.Range.Start.Column,
			Address:     e.Address,
			Trace:       trace,
			Fix:         e.Fix,
			Deployments: e.Deployments,
		})
	}
	return newEncoder(w).Encode(report)
}

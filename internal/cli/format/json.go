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

func writeJSON(w io.Writer, entries []entry, coverage *audit.Coverage) error {
	report := jsonReport{Version: jsonVersion, Diagnostics: []jsonDiagnostic{}, Coverage: coverage}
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

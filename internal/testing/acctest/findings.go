package acctest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Finding is one diagnostic of a command run with -format json.
type Finding struct {
	Code, Severity, Summary, Detail, File, Address, Fix string
	Deployments                                         []string
	Line                                                int
	Trace                                               []struct {
		Address, File string
		Line          int
	}
}

// Findings returns the diagnostics of a guard command that was run with -format json.
func (r Result) Findings() []Finding {
	r.t.Helper()
	return Decode[struct{ Diagnostics []Finding }](r.t, r.Stdout).Diagnostics
}

// marker is written in a test's file on each line that must be reported, as in <error cycle>.
var marker = regexp.MustCompile(`<(error|warning|note) ([a-z-]+)>`)

// WriteMarked writes files without their markers, and returns what those demand, for WantFindings.
func (w *Workspace) WriteMarked(files Files) (want []string) {
	w.t.Helper()
	for name, content := range files {
		w.Write(name, marker.ReplaceAllString(content, ""))
		for i, line := range strings.Split(content, "\n") {
			for _, match := range marker.FindAllStringSubmatch(line, -1) {
				want = append(want, fmt.Sprintf("%s:%d %s %s", name, i+1, match[1], match[2]))
			}
		}
	}
	return want
}

// WantFindings demands exactly the diagnostics that WriteMarked returned, of a command run with -format json.
func (r Result) WantFindings(want []string) Result {
	r.t.Helper()
	var got []string
	for _, found := range r.Findings() {
		got = append(got, fmt.Sprintf("%s:%d %s %s", found.File, found.Line, found.Severity, found.Code))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		r.t.Errorf("got  %q\nwant %q\n%s", got, want, r.Output)
	}
	return r
}

// FindsNothing demands an audit with no finding. It may have left something unchecked.
func (r Result) FindsNothing() Result {
	r.t.Helper()
	if r.Count("no mistakes") == 0 {
		r.Shows("nothing found")
	}
	return r
}

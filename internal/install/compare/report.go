// Package compare finds what changes for a module's callers between two versions of it.
package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// A change is one difference between two versions.
type change struct {
	diag.Diagnostic

	breaking bool
	// touches is whether the change matters to the reader. For a caller, that depends on what they set and read.
	touches bool
	// minor is set for an addition, and for a default that goes from null to empty or back.
	minor bool
	// requires is what a raised requirement asks for.
	requires string
}

// A section is the changes of one package.
type section struct {
	heading diag.Diagnostic
	changes []change
	// audited has what the audit finds only with the new version.
	audited diag.Diagnostics
}

// withoutAddress leaves out of a summary the address that the heading gives.
func (s section) withoutAddress(summary string) string {
	return strings.TrimPrefix(strings.TrimPrefix(summary, s.heading.Address+": "), s.heading.Address+".")
}

// A Report is the changes of some packages.
type Report struct {
	sections []section
}

// Options say how to present a report.
type Options struct {
	// Check makes each breaking change an error.
	Check bool
	// Fold replaces the changes that do not touch the reader with counts. An error is never folded.
	Fold bool
}

// With more changes than this, their details fill a screen, so the heading lists their summaries too.
const fewChanges = 3

// A heading lists no more changes than fit on a screen.
const mostListed = 20

// Diagnostics returns a heading for each package, then what touches the reader, and then the rest.
func (r Report) Diagnostics(options Options) diag.Diagnostics {
	var headings, leading, rest diag.Diagnostics
	for _, section := range r.sections {
		var summaries []string
		folded := map[diag.Code]int{}
		for _, c := range slices.SortedStableFunc(slices.Values(section.changes), byUrgency) {
			if c.breaking && options.Check {
				c.Severity = diag.Error
			}
			switch {
			case c.touches && !c.minor:
				leading = append(leading, c.Diagnostic)
				summaries = append(summaries, section.withoutAddress(c.Summary))
			case options.Fold && !c.Severity.IsError():
				folded[c.Code]++
			default:
				rest = append(rest, c.Diagnostic)
			}
		}
		for _, found := range section.audited {
			leading, summaries = append(leading, found), append(summaries, found.Summary)
		}
		heading := section.heading
		if options.Fold {
			heading.Detail = paragraphs(overview(summaries), counts(folded), heading.Detail)
		}
		headings = append(headings, heading)
	}
	return slices.Concat(headings, leading, rest)
}

// Closing returns one sentence that sums up the report.
func (r Report) Closing() string {
	var all, breaking int
	for _, section := range r.sections {
		for _, c := range section.changes {
			if c.Severity != diag.Note {
				all++
			}
			if c.breaking {
				breaking++
			}
		}
	}
	if all == 0 {
		return "No variable, output, resource or requirement was changed or removed."
	}
	return fmt.Sprintf("Found %s, %d of them breaking.", diag.Count(all, "change"), breaking)
}

// byUrgency puts first what an apply would do in silence, as the engine reports a missing argument by itself.
func byUrgency(a, b change) int {
	order := []diag.Code{
		CodeResourceRemoved, CodeSubmoduleRemoved, CodeVariableRemoved, CodeVariableRequired, CodeAttributeRemoved,
		CodeAttributeRequired, CodeOutputRemoved, CodeDefaultChanged, CodeTypeChanged, CodeRequirementRaised,
		CodeVariableAdded, CodeOutputAdded,
	}
	return cmp.Compare(slices.Index(order, a.Code), slices.Index(order, b.Code))
}

func overview(summaries []string) string {
	if len(summaries) <= fewChanges {
		return ""
	}
	return "In short, with details below:\n  " + strings.Join(diag.Abridged(summaries, mostListed, ""), "\n  ")
}

func counts(folded map[diag.Code]int) string {
	if len(folded) == 0 {
		return ""
	}
	var parts []string
	for _, code := range slices.Sorted(maps.Keys(folded)) {
		parts = append(parts, fmt.Sprintf("%d %s", folded[code], code))
	}
	return "Changes that need no action from you: " + strings.Join(parts, ", ") + ". To list them, add -format json."
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// Package compare finds what changes for a module's callers between two versions of it.
package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/resources"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// An entry of a report is one difference between two versions.
type entry struct {
	diag.Diagnostic

	breaking bool
	// touches is whether the change matters to the reader. For a caller, that depends on what they set and read.
	touches bool
	// minor is set for an addition, and for a default that goes from null to empty or back.
	minor bool
	// requires is what a raised requirement asks for.
	requires string
	// block is that of the finding.
	block string
	// variable is the name of the one whose type, default or settings have changed.
	variable string
	// cause, if set, is equal in the calls of a package that share the change, although the instances differ.
	cause string
	// restated is set for a removed block or a changed argument of which a change to the instances says the same.
	restated bool
}

// A section is the changes of one package.
type section struct {
	heading diag.Diagnostic
	changes []entry
	// audited has what the audit finds only with the new version.
	audited diag.Diagnostics
	// undecided has a note for each reason why instances or arguments could not be compared.
	undecided diag.Diagnostics
	// atRisk has the undecided blocks of which the new version may destroy instances.
	atRisk []string
	// upgrade is zero where two folders are compared.
	upgrade Upgrade
}

// place puts a diagnostic at the user's module block that leads to the package.
func (s *section) place(found diag.Diagnostic) diag.Diagnostic {
	return found.At((&caller{called: s.upgrade.After}).place(hcl.Range{})).About(s.heading.Address)
}

// withoutAddress leaves out of a summary the address that the heading gives.
func (s section) withoutAddress(summary string) string {
	return strings.TrimPrefix(strings.TrimPrefix(summary, s.heading.Address+": "), s.heading.Address+".")
}

// A Report is the changes of some packages.
type Report struct {
	sections []section

	// evaluated is set where a caller's instances were compared. The numbers are of what that found.
	evaluated                                                bool
	destroyed, replaced, undecidedBlocks, undecidedArguments int
}

// ownerOf returns the outermost package that has a block, or else the first.
func (r *Report) ownerOf(block string) *section {
	return &r.sections[max(0, slices.IndexFunc(r.sections, func(s section) bool { return addrs.IsWithin(block, s.heading.Address) }))]
}

// add gives an entry about a block to the package that has its cause.
func (r *Report) add(found entry, block, causedIn string) {
	owner := r.ownerOf(causedIn)
	found.Diagnostic = owner.place(found.Diagnostic).About(block)
	owner.changes = append(owner.changes, found)
}

// entries returns the changes of all packages, to be amended in place.
func (r *Report) entries() (all []*entry) {
	for _, s := range r.sections {
		for i := range s.changes {
			all = append(all, &s.changes[i])
		}
	}
	return all
}

// note adds a reason why guard cannot decide something about a block.
func (r *Report) note(block, summary, detail string) {
	owner := r.ownerOf(block)
	found := diag.Diagnostic{Code: diag.CodeUndecided, Severity: diag.Note, Summary: summary, Detail: detail}
	owner.undecided = append(owner.undecided, owner.place(found))
}

// Options say how to present a report.
type Options struct {
	// Check makes each breaking change an error, and also each loss of instances that cannot be ruled out.
	Check bool
	// Affected limits Check to the changes that touch the reader.
	Affected bool
	// Fold replaces the changes that do not touch the reader with counts, and shows those that several calls share once.
	Fold bool
}

// With more changes than this, their details fill a screen, so the heading lists their summaries too.
const fewChanges = 3

// A heading lists no more changes than fit on a screen.
const mostListed = 20

// Diagnostics returns a heading for each package, then what touches the reader, and then the rest.
func (r Report) Diagnostics(options Options) diag.Diagnostics {
	var headings, leading, undecided, rest diag.Diagnostics
	if options.Fold {
		r.sections = r.byPackage()
	}
	for _, section := range r.sections {
		var summaries []string
		folded, failing := map[diag.Code]int{}, 0
		for _, c := range slices.SortedStableFunc(slices.Values(section.changes), byUrgency) {
			if c.breaking && options.Check && (c.touches || !options.Affected) {
				c.Severity = diag.Error
			}
			switch {
			case c.touches && !c.minor:
				leading = append(leading, c.Diagnostic)
				summaries = append(summaries, section.withoutAddress(c.Summary))
			case !options.Fold:
				rest = append(rest, c.Diagnostic)
			case !c.restated:
				if folded[c.Code]++; c.Severity.IsError() {
					failing++
				}
			}
		}
		if failing > 0 {
			rest = append(rest, diag.Errorf(CodeCompared, "%s has %s for other callers\n"+
				"To fail only on what touches this configuration, add -affected.",
				section.heading.Address, diag.Count(failing, "breaking change")).About(section.heading.Address))
		}
		undecided = append(undecided, section.undecided...)
		if options.Check && len(section.atRisk) > 0 {
			undecided = append(undecided, section.place(diag.Errorf(CodeCompared,
				"Guard cannot rule out that the upgrade of %s destroys or replaces instances\n%s\n\n"+
					"Give guard what they depend on, or upgrade and read the plan.",
				section.heading.Address, listing(section.atRisk))))
		}
		for _, found := range section.audited {
			leading, summaries = append(leading, found), append(summaries, found.Summary)
		}
		heading := section.heading
		if options.Fold {
			heading.Detail = diag.Paragraphs(overview(summaries), counts(folded), heading.Detail)
		}
		headings = append(headings, heading)
	}
	return slices.Concat(headings, leading, undecided, rest)
}

// Closing sums up the report.
func (r Report) Closing() string {
	var all, breaking int
	for _, section := range r.byPackage() {
		for _, c := range section.changes {
			if c.Severity != diag.Note && !c.restated {
				all++
			}
			if c.breaking && !c.restated {
				breaking++
			}
		}
	}
	text := fmt.Sprintf("Found %s, %d of them breaking.", diag.Count(all, "change"), breaking)
	if all == 0 {
		text = "No variable, output, resource or requirement was changed or removed."
	}
	if r.destroyed > 0 {
		text += " An apply would destroy " + diag.Count(r.destroyed, "instance") + "."
	} else if r.evaluated && r.undecidedBlocks == 0 {
		text += " No instance is removed."
	}
	if r.replaced > 0 {
		text += " An apply would replace " + diag.Count(r.replaced, "instance") + "."
	}
	var open []string
	if r.undecidedBlocks > 0 {
		open = append(open, "the instances of "+diag.Count(r.undecidedBlocks, "block"))
	}
	if r.undecidedArguments > 0 {
		open = append(open, diag.Count(r.undecidedArguments, "argument"))
	}
	if len(open) > 0 {
		text += " Guard could not decide " + diag.Join(open, "and") + "."
	}
	return text
}

// byUrgency puts first what an apply would do in silence, as the engine reports a missing argument by itself.
func byUrgency(a, b entry) int {
	order := []diag.Code{
		CodeInstanceRemoved, resources.CodeInstanceReplaced, CodeResourceRemoved, CodeResourceRetyped, CodeArgumentChanged, CodeSubmoduleRemoved,
		CodeVariableRemoved, CodeVariableRequired, CodeAttributeRemoved, CodeAttributeRequired, CodeOutputRemoved,
		CodeVariableChanged, CodeOutputChanged, CodeDefaultChanged, CodeTypeChanged, CodeRequirementNarrowed,
		CodeRequirementRaised, CodeVariableAdded, CodeOutputAdded,
	}
	return cmp.Compare(slices.Index(order, a.Code), slices.Index(order, b.Code))
}

func overview(summaries []string) string {
	if len(summaries) <= fewChanges {
		return ""
	}
	return "In short, with details below:\n" + listing(summaries)
}

func listing(lines []string) string {
	return "  " + strings.Join(diag.Abridged(lines, mostListed, ""), "\n  ")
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

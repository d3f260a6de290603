package compare

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// A configuration often calls one package several times, and then each change of that package comes up in each call.
// A person wants to read of it once. A program gets the sections as they are.

// byPackage returns one section for all calls that go from the same version of a package to the same other one.
func (r Report) byPackage() []section {
	return lists.Map(lists.GroupBy(r.sections, section.packages), merge)
}

func (s section) packages() [3]string {
	if s.upgrade.After == nil {
		return [3]string{}
	}
	return [3]string{s.upgrade.Before.Installed.Source, s.upgrade.After.Installed.Source, s.inAnyCall(s.heading.Message())}
}

// inAnyCall returns a text without the address of the call.
func (s section) inAnyCall(text string) string {
	return strings.ReplaceAll(text, s.heading.Address, "")
}

// A calledEntry is a change in one call.
type calledEntry struct {
	entry

	call *section
}

func (c calledEntry) key() string {
	return fmt.Sprint(c.Code, c.touches, c.restated, c.call.inAnyCall(cmp.Or(c.cause, c.Summary+c.Detail)))
}

func merge(calls []section) section {
	if len(calls) == 1 {
		return calls[0]
	}
	merged := section{heading: calls[0].heading, upgrade: calls[0].upgrade}
	var addresses []string
	var changes []calledEntry
	for _, s := range calls {
		addresses, merged.atRisk = append(addresses, s.heading.Address), append(merged.atRisk, s.atRisk...)
		merged.audited, merged.undecided = append(merged.audited, s.audited...), append(merged.undecided, s.undecided...)
		for _, c := range s.changes {
			changes = append(changes, calledEntry{c, &s})
		}
	}
	for _, alike := range lists.GroupBy(changes, calledEntry.key) {
		merged.changes = append(merged.changes, asOne(alike[0], alike[1:]))
	}
	merged.heading.Summary += ", like " + diag.Join(diag.Abridged(addresses[1:], mostListed, "other"), "and")
	return merged
}

// asOne adds the places and the fixes of the other calls to a change.
func asOne(first calledEntry, others []calledEntry) entry {
	var lines []string
	for _, c := range others {
		line := c.Summary
		if c.call.inAnyCall(line) == first.call.inAnyCall(first.Summary) {
			line = c.call.heading.Address
		}
		lines, first.Fix = append(lines, line+", on "+diag.Place(c.Range)), diag.Paragraphs(first.Fix, c.Fix)
	}
	if len(lines) > 0 {
		// The end of a detail leads to its fix.
		first.Detail = diag.Paragraphs("The same goes for:\n"+listing(lines), first.Detail)
	}
	return first.entry
}

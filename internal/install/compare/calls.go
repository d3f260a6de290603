package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// A configuration often calls one package several times, and then each change of that package comes up in each call.
// A person wants to read of it once. A program gets the sections as they are.

// byPackage returns one section for all calls that go from the same version of a package to the same other one.
func (r Report) byPackage() (merged []section) {
	var calls [][]section
	for _, s := range r.sections {
		if at := slices.IndexFunc(calls, func(others []section) bool { return others[0].isSameUpgrade(s) }); at >= 0 {
			calls[at] = append(calls[at], s)
		} else {
			calls = append(calls, []section{s})
		}
	}
	for _, all := range calls {
		merged = append(merged, merge(all))
	}
	return merged
}

func (s section) isSameUpgrade(other section) bool {
	mine, theirs := s.upgrade, other.upgrade
	return mine.Before.Installed.Source == theirs.Before.Installed.Source && mine.After.Installed.Source == theirs.After.Installed.Source &&
		s.inAnyCall(s.heading.Message()) == other.inAnyCall(other.heading.Message())
}

// inAnyCall returns a text without the address of the call.
func (s section) inAnyCall(text string) string {
	return strings.ReplaceAll(text, s.heading.Address, "")
}

func merge(calls []section) section {
	merged := calls[0]
	if len(calls) == 1 {
		return merged
	}
	merged.changes, merged.audited, merged.undecided, merged.atRisk = nil, nil, nil, nil
	var addresses []string
	positions, repeats := map[string]int{}, map[int][]string{}
	for _, s := range calls {
		addresses, merged.atRisk = append(addresses, s.heading.Address), append(merged.atRisk, s.atRisk...)
		merged.audited, merged.undecided = append(merged.audited, s.audited...), append(merged.undecided, s.undecided...)
		own := map[string]int{}
		for _, c := range s.changes {
			key := fmt.Sprint(c.Code, c.touches, c.restated, s.inAnyCall(cmp.Or(c.cause, c.Summary+c.Detail)))
			at, isRepeat := positions[key]
			if !isRepeat {
				own[key], merged.changes = len(merged.changes), append(merged.changes, c)
				continue
			}
			first, line := &merged.changes[at], s.heading.Address
			if s.inAnyCall(c.Summary) != strings.ReplaceAll(first.Summary, first.call, "") {
				line = c.Summary
			}
			repeats[at] = append(repeats[at], line+", on "+diag.Place(c.Range))
			first.Fix = paragraphs(first.Fix, c.Fix)
		}
		for key, at := range own {
			positions[key], merged.changes[at].call = at, s.heading.Address
		}
	}
	for at, lines := range repeats {
		// The end of a detail leads to its fix.
		c := &merged.changes[at]
		c.Detail = paragraphs("The same goes for:\n"+listing(lines), c.Detail)
	}
	merged.heading.Summary += ", like " + diag.Join(diag.Abridged(addresses[1:], mostListed, "other"), "and")
	return merged
}

package diag

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// A Group is the findings that have one cause, and are shown as one: the 200 instances of a module that all get the
// same invalid value, for example.
//
// A rule reports every member, and leaves the rest to Folded. Were it to report only the first, then whatever silences
// that one would silence the other 199 too.
type Group struct {
	// Key is equal for the members, among the findings of one code. It is empty for a finding that stands alone.
	Key string
	// Describe returns the one finding for the members that are left, of which the most severe come first.
	// Where it is nil, the first member stands for all.
	Describe func(members Diagnostics) Diagnostic
}

// TopicAt is the Topic of the findings of one code that blame the same place, whichever rule reports them.
func TopicAt(code Code, place hcl.Range) string { return string(code) + " at " + place.String() }

// Folded returns the findings as they are shown: without those that another supersedes, and with one for each Group.
// Those that would read the same, as where one line has a mistake twice, are one too.
// Call it last, on what the user has not silenced.
func (all Diagnostics) Folded() Diagnostics {
	type groupKey struct {
		code Code
		key  string
	}
	var groups []Diagnostics
	positions := map[groupKey]int{}
	for _, d := range all.withoutSuperseded() {
		key := groupKey{d.Code, d.Group.Key}
		if at, exists := positions[key]; exists && key.key != "" {
			groups[at] = append(groups[at], d)
		} else {
			positions[key], groups = len(groups), append(groups, Diagnostics{d})
		}
	}
	var folded Diagnostics
	for _, members := range groups {
		slices.SortStableFunc(members, func(a, b Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) })
		shown := members[0]
		if shown.Group.Describe != nil {
			shown = shown.Group.Describe(members).WithSeverity(shown.Severity)
		}
		shown.Group, shown.StoredAt = Group{}, members[0].StoredAt
		folded = append(folded, shown)
	}
	return folded.withoutRepeats()
}

// withoutRepeats keeps the leftmost of the findings that differ only in their columns.
func (all Diagnostics) withoutRepeats() (kept Diagnostics) {
	type reading struct {
		code                                 Code
		severity                             Severity
		place, address, message, deployments string
	}
	positions := map[reading]int{}
	for _, d := range all {
		key := reading{d.Code, d.Severity, Place(d.Range), d.Address, d.Message(), strings.Join(d.Deployments, "\n")}
		if at, repeats := positions[key]; !repeats || d.Claim != "" || d.Code == CodeUndecided {
			positions[key], kept = len(kept), append(kept, d)
		} else if d.Range.Start.Column < kept[at].Range.Start.Column {
			kept[at] = d
		}
	}
	return kept
}

// withoutSuperseded keeps a finding that is more severe than all that supersede it, so that no error is lost.
func (all Diagnostics) withoutSuperseded() Diagnostics {
	gravest := map[string]Severity{}
	for _, d := range all {
		for _, topic := range d.Supersedes {
			if severity, exists := gravest[topic]; !exists || d.Severity < severity {
				gravest[topic] = d.Severity
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(d Diagnostic) bool {
		severity, isSuperseded := gravest[d.Topic]
		return isSuperseded && severity <= d.Severity
	})
}

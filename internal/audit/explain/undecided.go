package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// Undecided collects what guard could not decide, by its cause. The zero value is empty.
type Undecided struct {
	byCause map[causePlace]*openChecks
	all     []*openChecks
	traced  map[Place]int
}

type causePlace struct {
	at     hcl.Range
	reason string
}

// openChecks are those that one cause leaves undecided.
type openChecks struct {
	first diag.Diagnostic
	sites map[hcl.Range]bool
}

// Add records that an unknown value leaves a check undecided. It does nothing where a plan could not decide it either,
// and where the value follows from an error.
func (u *Undecided) Add(site Site, value *eval.Value) {
	if value.IsAfterApply() || u.traced[site.Place()] == MostTraced {
		return
	}
	if u.traced == nil {
		u.byCause, u.traced = map[causePlace]*openChecks{}, map[Place]int{}
	}
	causes := value.Causes()
	own := slices.IndexFunc(causes, func(cause eval.Cause) bool { return cause.Kind != eval.AfterApply })
	if own < 0 || slices.ContainsFunc(causes, func(cause eval.Cause) bool { return cause.Kind == eval.Failed }) {
		return
	}
	u.traced[site.Place()]++
	cause := causes[own]
	place := causePlace{cause.Range, cause.Reason}
	if u.byCause[place] == nil {
		u.byCause[place] = &openChecks{first: describeUndecided(site, cause), sites: map[hcl.Range]bool{}}
		u.all = append(u.all, u.byCause[place])
	}
	u.byCause[place].sites[site.Range] = true
}

func describeUndecided(site Site, cause eval.Cause) diag.Diagnostic {
	// A site is an address, or a part of one such as "count of module.a".
	subject := site.Address
	if strings.Contains(subject, " of ") {
		subject = "the " + subject
	}
	note := diag.Diagnostic{
		Code: diag.CodeUndecided, Severity: diag.Note, Address: site.Module.Address,
		Summary: "Guard cannot decide " + subject,
		Detail:  strings.TrimSpace(fmt.Sprintf("It depends on %s, which %s. %s", cause.Subject, cause.Reason, cause.Advice)),
	}
	if first := slices.IndexFunc(cause.Steps, site.IsUsers); first >= 0 {
		blame := site.Along(cause.Steps)
		blame.Range = cause.Steps[first].Range
		return blame.Apply(note)
	}
	return site.Itself().Apply(note)
}

// Notes returns one note for each cause.
func (u *Undecided) Notes() diag.Diagnostics {
	notes := make(diag.Diagnostics, len(u.all))
	for i, open := range u.all {
		notes[i] = open.first
		if others := len(open.sites) - 1; others > 0 {
			notes[i].Detail += " The same holds for " + diag.Count(others, "other check") + "."
		}
	}
	return notes
}

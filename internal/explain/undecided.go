package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// mostTraced bounds the instances whose causes are sought at one place. Most configurations have unknown values in many
// instances, and each search can cover much of the configuration.
const mostTraced = 100

// Undecided collects what guard could not decide. The zero value is empty.
type Undecided struct {
	notes  diag.Diagnostics
	noted  map[openCheck]bool
	traced map[Place]int
}

// An openCheck is a check that one cause leaves undecided, in any instance of its module.
type openCheck struct {
	place Place
	cause string
}

// Add records that an unknown value leaves a check undecided. It does nothing where a plan could not decide it either,
// and where the value follows from an error.
func (u *Undecided) Add(site Site, value *eval.Value) {
	place := site.Place()
	if value.IsAfterApply() || u.traced[place] > mostTraced {
		return
	}
	if u.traced == nil {
		u.noted, u.traced = map[openCheck]bool{}, map[Place]int{}
	}
	causes := value.Causes()
	own := slices.IndexFunc(causes, func(cause eval.Cause) bool { return cause.Kind != eval.AfterApply })
	if own < 0 || slices.ContainsFunc(causes, func(cause eval.Cause) bool { return cause.Kind == eval.Failed }) {
		return
	}
	u.traced[place]++
	topic := "the check at " + site.Range.String() + " in " + site.Module.Address
	if u.traced[place] > mostTraced {
		// The other instances may have causes of their own, so silencing those that were traced must leave a note.
		rest := site.Itself().Apply(diag.FromText(diag.CodeUndecided, diag.Note, fmt.Sprintf(
			"Guard cannot decide %s\nIt seeks the cause in the first %d instances only.", subjectOf(site), mostTraced)))
		rest.Topic = topic
		u.notes = append(u.notes, rest.About(site.Module.Address))
		return
	}
	check := openCheck{place, fmt.Sprint(causes[own].Range, causes[own].Reason)}
	if !u.noted[check] {
		u.noted[check] = true
		note := describeUndecided(site, causes[own]).Of(site.Range.String(), site.Address)
		note.Group, note.Supersedes = diag.Group{Key: check.cause, Describe: countChecks}, []string{topic}
		u.notes = append(u.notes, note)
	}
}

// subjectOf words a site, which is an address, or a part of one such as "count of module.a".
func subjectOf(site Site) string {
	if strings.Contains(site.Address, " of ") {
		return "the " + site.Address
	}
	return site.Address
}

func describeUndecided(site Site, cause eval.Cause) diag.Diagnostic {
	note := diag.Diagnostic{
		Code: diag.CodeUndecided, Severity: diag.Note, Address: site.Module.Address,
		Summary: "Guard cannot decide " + subjectOf(site),
		Detail:  strings.TrimSpace(fmt.Sprintf("It depends on %s, which %s. %s", cause.Subject, cause.Reason, cause.Advice)),
	}
	if first := slices.IndexFunc(cause.Steps, site.IsUsers); first >= 0 {
		blame := site.Along(cause.Steps)
		blame.Range = cause.Steps[first].Range
		return blame.Apply(note)
	}
	return site.Itself().Apply(note)
}

// Notes returns a note for each check, in a group for each cause.
func (u *Undecided) Notes() diag.Diagnostics { return u.notes }

func countChecks(members diag.Diagnostics) diag.Diagnostic {
	shown, checks := members[0], map[string]bool{}
	for _, member := range members {
		checks[member.Identity.Rule] = true
	}
	if others := len(checks) - 1; others > 0 {
		shown.Detail += " The same holds for " + diag.Count(others, "other check") + "."
	}
	return shown
}

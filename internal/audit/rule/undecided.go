package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// Undecided says that a check could not be decided. The note needs its words and its place, and gets its code and its
// severity here. During a plan it is a warning, because a plan shows no notes, and so would seem to have checked it.
func (p *Pass) Undecided(note diag.Diagnostic) {
	note.Code, note.Severity = diag.CodeUndecided, diag.Note
	if p.Occasion == DuringPlan {
		note.Severity = diag.Warning
	}
	p.Report(note)
}

// mostTraced bounds the instances whose causes are sought at one place. Most configurations have unknown values in many
// instances, and each search can cover much of the configuration.
const mostTraced = 100

// undecidedChecks remembers what UndecidedBy has said, so that a check gets one note for each cause, however many
// instances its module has.
type undecidedChecks struct {
	noted map[openCheck]bool
	// traced counts the instances whose causes have been sought.
	traced map[explain.Place]int
}

func newUndecidedChecks() *undecidedChecks {
	return &undecidedChecks{noted: map[openCheck]bool{}, traced: map[explain.Place]int{}}
}

// An openCheck is a check that one cause leaves undecided, in any instance of its module.
type openCheck struct {
	place explain.Place
	cause string
}

// UndecidedBy is Undecided for a check that lacks a value. The note names what makes the value unknown, such as a root
// variable that is not set. There is none where a plan could not decide the check either, or where the value follows
// from an error.
func (p *Pass) UndecidedBy(site explain.Site, value *eval.Value) { p.UndecidedFor("", site, value) }

// UndecidedFor is UndecidedBy for a check that has a code of its own. Whatever ignores that code ignores the note too.
func (p *Pass) UndecidedFor(code diag.Code, site explain.Site, value *eval.Value) {
	u, place := p.undecided, site.Place()
	if u.traced[place] > mostTraced || value.FollowsFailure() {
		return
	}
	cause, hasGap := value.NearestGap()
	if !hasGap {
		return
	}
	u.traced[place]++
	topic := "the check at " + site.Range.String() + " in " + site.Module.Address
	note := diag.Diagnostic{Summary: "Guard cannot decide " + site.InWords(), Address: site.Module.Address, Undecides: code}
	if u.traced[place] > mostTraced {
		// The other instances may have causes of their own, so silencing those that were traced must leave a note.
		note.Detail, note.Topic = fmt.Sprintf("It seeks the cause in the first %d instances only.", mostTraced), topic
		p.Undecided(site.Itself().Apply(note))
		return
	}
	check := openCheck{place, cause.Reason}
	if !cause.IsGlobal {
		check.cause = fmt.Sprint(cause.Range, cause.Reason)
	}
	if !u.noted[check] {
		u.noted[check] = true
		note.Detail = strings.TrimSpace(fmt.Sprintf("It depends on %s, which %s. %s", cause.Subject, cause.Reason, cause.Advice))
		note.Gap = cause.Gap
		note.Group, note.Supersedes = diag.Group{Key: check.cause, Describe: countChecks}, []string{topic}
		p.Undecided(blameCause(site, cause).Apply(note).Of(site.Range.String(), site.Address))
	}
}

// blameCause blames the first of the user's lines on the way from a cause to the site, or else the site.
func blameCause(site explain.Site, cause eval.Cause) explain.Blame {
	first := slices.IndexFunc(cause.Steps, site.IsUsers)
	if first < 0 {
		return site.Itself()
	}
	blame := site.Along(cause.Steps)
	blame.Range = cause.Steps[first].Range
	return blame
}

func countChecks(members diag.Diagnostics) diag.Diagnostic {
	shown, checks := members[0], lists.GroupBy(members, func(one diag.Diagnostic) string { return one.Identity.Rule })
	if others := len(checks) - 1; others > 0 {
		shown.Detail += " The same holds for " + diag.Count(others, "other check") + "."
	}
	return shown
}

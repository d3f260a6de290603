package cli

import (
	"cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An auditSummary is the last lines of an audit.
type auditSummary struct {
	// subject reads "Audited 2 root modules".
	subject string
	// found has the notes too, also where they are not shown.
	found    diag.Diagnostics
	coverage audit.Coverage
	// isOfChange is set for a review, which has only the findings that are new.
	isOfChange bool
}

// outcome counts the findings. It says "no mistakes" only if nothing was left out.
func (s auditSummary) outcome(notesShown bool) string {
	counts := map[diag.Severity]int{}
	for _, found := range s.found {
		// To a review, a module that is not installed is a gap and no news.
		if found.Code != diag.CodeUndecided && (!s.isOfChange || found.Code != module.CodeNotInstalled || found.Severity != diag.Note) {
			counts[found.Severity]++
		}
	}
	var kinds []string
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Note} {
		if count := counts[severity]; count > 0 {
			kinds = append(kinds, diag.Count(count, severity.String()))
		}
	}
	nothing := "nothing found"
	if s.isOfChange {
		nothing = "nothing new found"
	} else if s.coverage.IsComplete() {
		nothing = "no mistakes"
	}
	text := s.subject + ": " + cmp.Or(diag.Join(kinds, "and"), nothing) + "."
	if !notesShown && counts[diag.Note] > 0 {
		text += " To see notes, add -notes."
	}
	return text
}

// gaps is a line of its own that says what was not checked, and what would cover it. It is empty if there is nothing.
func (s auditSummary) gaps() string {
	var gaps []string
	add := func(count int, noun, one, several string) {
		if count == 1 {
			gaps = append(gaps, diag.Count(count, noun)+one)
		} else if count > 1 {
			gaps = append(gaps, diag.Count(count, noun)+cmp.Or(several, one))
		}
	}
	c := s.coverage
	add(c.UninstalledModules, "module call", " that is not installed (-download)", " that are not installed (-download)")
	add(c.UnvalidatedResources, "resource", " by its provider (-providers)", " by their providers (-providers)")
	add(c.UnsetVariables, "variable", " with no value ("+deployment.SettingsFile+")", "")
	if len(gaps) == 0 {
		add(c.Undecided, "check", " that could not be decided (-notes)", "")
	} else {
		add(c.Undecided, "other check", " (-notes)", "")
	}
	if len(gaps) == 0 {
		return ""
	}
	return "\nNot checked: " + diag.Join(gaps, "and") + "."
}

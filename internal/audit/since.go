package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/baseline"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/ignore"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
)

// A Past is what a deployment was before a change, and what the change does to it.
type Past struct {
	// Before is as its authors wrote it. It is nil for a deployment that is new, or that could not be read.
	Before *deployment.Deployment
	// Change can be nil.
	Change *change.Set
	// Found has what else the comparison has to say.
	Found diag.Diagnostics
}

// An Audited is the audit of some deployments of one root module, before anything is silenced. Combine reports it.
// The zero value has none.
type Audited struct{ root auditedRoot }

// Since audits the chosen deployments of a root module that has been opened alone. It leaves out the findings that
// their past has too, and adds those about the change itself.
func Since(
	dir string, alone *deployment.Deployment, request Request, isChosen func(deployment.Definition) bool, pastOf func(*deployment.Deployment) Past,
) Audited {
	request.isAmongOthers, request.isChosen, request.pastOf = true, isChosen, pastOf
	return Audited{auditRoot(dir, alone, request)}
}

// Unreadable is Since for a root module that cannot be opened.
func Unreadable(dir string, err error, request Request) Audited {
	return Audited{unreadableRoot(dir, err, request)}
}

// Absent is Since for findings about a deployment that is gone or, if the name is empty, about none.
func Absent(dir, name string, request Request, found ...diag.Diagnostic) Audited {
	if len(found) == 0 {
		return Audited{}
	}
	audits := []unsettled{{request: request, dir: dir, found: found}}
	return Audited{auditedRoot{dir: dir, deployments: []auditedDeployment{{name: name, audits: audits}}, isBystander: true}}
}

// HasNewClaims reports whether a deployment claims a state or a name that it did not before.
func (a Audited) HasNewClaims() bool {
	return slices.ContainsFunc(a.root.deployments, func(one auditedDeployment) bool {
		return slices.ContainsFunc(one.audits, func(audit unsettled) bool { return len(audit.claims) > 0 })
	})
}

// Claims has only what the chosen deployments claim. They have not changed, so any conflict is another's to report.
func Claims(dir string, alone *deployment.Deployment, request Request, isChosen func(deployment.Definition) bool) Audited {
	root, all := auditedRoot{dir: dir, isBystander: true}, alone.Definitions(request.Settings)
	for _, definition := range all {
		if isChosen(definition) {
			opened := alone.As(definition).WithDiffs()
			audit := unsettled{unset: opened.Root.UnsetVariables()}
			_, audit.oldClaims = splitClaims(rule.NewPass(opened, rule.AmongOthers).Run(rules(request)...).Findings)
			root.deployments = append(root.deployments, newAuditedDeployment(definition.Name(deployment.RootName(request.WorkDir, dir)),
				definition, len(all) > 1, []unsettled{audit}))
		}
	}
	return Audited{root}
}

// Combine returns the report of some audits, after that of the folders that could not be searched.
func Combine(audited []Audited, failures []roots.Report) Report {
	return reportOn(lists.Map(audited, func(one Audited) auditedRoot { return one.root }), failures)
}

// since takes the audits of a deployment, and returns them with only what is new, and with one for the change itself.
func (r Request) since(past Past, opened *deployment.Deployment, audits []unsettled) []unsettled {
	if past.Before != nil {
		old := checkDeployment(past.Before, r, nil)
		for i := range audits {
			audits[i].leaveOut(opened, past.Before, old)
		}
	}
	found := past.Found
	if past.Change != nil {
		pass := rule.NewPass(past.Change.After.Deployment, rule.OfChange)
		pass.Change, pass.Assumed = past.Change, r.doubtAbout(opened)
		found = append(found, pass.Run(rules(r)...).Findings...)
	}
	found = ignore.WithoutCommentedIn(opened.Dir(), opened.Tree, opened.Locate(found))
	// What a guard_audit block ignores or raises holds here too.
	return append(audits, unsettled{request: audits[0].request, dir: opened.Dir(), found: found})
}

// A findingKey is equal for a finding and its earlier self, however the lines and the files around it have moved.
type findingKey struct {
	code                  diag.Code
	isError               bool
	rule, instance, place string
}

// leaveOut removes the findings that some audits of an earlier deployment have too. What guard could not look at stays,
// as it is still not looked at.
func (u *unsettled) leaveOut(after, before *deployment.Deployment, old []unsettled) {
	keyOf := func(found diag.Diagnostic, places *baseline.Places) findingKey {
		return findingKey{
			found.Code, found.Severity.IsError(), found.Identity.Rule, cmp.Or(found.Identity.Instance, found.Address),
			strings.Join(places.Around(found), "\x00"),
		}
	}
	had, hadClaim := map[findingKey]int{}, map[string]bool{}
	oldPlaces, newPlaces := baseline.NewPlaces(before.Tree.Files(), before.Dir()), baseline.NewPlaces(after.Tree.Files(), after.Dir())
	for _, audit := range old {
		for _, found := range audit.found {
			had[keyOf(found, oldPlaces)]++
		}
		for _, claim := range audit.claims {
			hadClaim[claim.Claim] = true
		}
	}
	u.found = slices.DeleteFunc(u.found, func(found diag.Diagnostic) bool {
		if !found.Code.Definition().IsFinding || found.Code == diag.CodeUndecided || found.Code == module.CodeNotInstalled {
			return false
		}
		key := keyOf(found, newPlaces)
		if had[key] == 0 {
			// An error that has become a warning is no news.
			key.isError = true
		}
		had[key]--
		return had[key] >= 0
	})
	u.claims = slices.DeleteFunc(u.claims, func(claim diag.Diagnostic) bool {
		if hadClaim[claim.Claim] {
			u.oldClaims = append(u.oldClaims, claim)
		}
		return hadClaim[claim.Claim]
	})
}

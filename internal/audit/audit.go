// Package audit runs the rules, and then applies what the user has silenced, recorded or raised. Each family of rules
// has a package below this one.
package audit

import (
	"cmp"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/baseline"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/engines"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/ignore"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A Request says how to audit one root module. The zero value audits it as a plan with no options would see it.
type Request struct {
	// Variables are the -var and -var-file options, in their order.
	Variables []eval.Option
	// Settings and Selection say which deployments the root modules have, and which of those to audit. Either can be nil.
	Settings  *deployment.Settings
	Selection *deployment.Selection
	// WorkDir is where the names of deployments start.
	WorkDir string
	// Files, if set, takes the place of the disk and the environment.
	Files host.Files
	// Engines are the oldest releases that must run the configuration. Without any, the engine in use must.
	Engines []engines.Release
	// Ignore has entries that ValidateIgnore accepts.
	Ignore []string
	// Errors has entries that ValidateError accepts. The warnings that they cover become errors.
	Errors []string
	// Baseline, if set, has findings to leave out.
	Baseline *baseline.File
	// Baselines, if set, opens those that guard_audit blocks name, so that the caller can count their entries.
	Baselines *baseline.Set
	// Notes includes the diagnostics of severity Note.
	Notes bool
	// SkipUninstalled makes a call that is not installed a note.
	SkipUninstalled bool
	// Downloader, if set, gets the modules that are not installed.
	Downloader deployment.Downloader
	// Providers, if set, has each resource judged by its provider.
	Providers *deployment.Providers
	// WarnOnly reports mistakes as warnings. What could not be read is still an error.
	WarnOnly bool
	// DuringPlan says that the engine may have been given variables that guard cannot see.
	DuringPlan bool

	// isAmongOthers is set where other deployments are audited too.
	isAmongOthers bool
	// These are set by Since.
	isChosen func(deployment.Definition) bool
	pastOf   func(*deployment.Deployment) Past
}

// DeploymentOptions returns how to open the root modules of a repository.
func (r Request) DeploymentOptions() deployment.Options {
	options := deployment.Options{
		Variables: r.Variables, Files: r.Files, Vendored: r.SkipUninstalled, Downloader: r.Downloader, Providers: r.Providers,
	}
	if len(r.Engines) > 0 {
		options.LikelyEngine = r.Engines[0].Engine
	}
	return options
}

// Run checks every module call of a tree, which can be partial, and the values of the root module's variables.
// The result is sorted by place.
func Run(tree *module.Tree, request Request) diag.Diagnostics {
	options := deployment.Options{Variables: request.Variables, VariablesUnknown: request.DuringPlan, Providers: request.Providers}
	return runRules(deployment.Of(tree, options), request, nil).shown()
}

// runRules takes a deployment of the modules as their authors wrote them. earlier can be nil.
func runRules(authored *deployment.Deployment, request Request, earlier rule.Memory) unsettled {
	authored = authored.WithDiffs()
	tree, occasion := authored.Tree, rule.WithoutPlan
	if request.DuringPlan {
		occasion = rule.DuringPlan
	} else if request.isAmongOthers {
		occasion |= rule.AmongOthers
	}
	pass := rule.NewPass(authored, occasion)
	pass.Earlier, pass.Assumed = earlier, request.doubtAbout(authored)
	for _, unreadable := range authored.Unreadable {
		if pass.Assumed.AtMost == diag.Warning && unreadable.Code == module.CodeUnreadable {
			unreadable.Severity = diag.Warning
		}
		pass.CannotRead(unreadable)
	}
	for _, missing := range tree.Missing {
		// Terragrunt installs the modules of a unit in a cache of its own, so the user has left nothing undone.
		if request.SkipUninstalled || authored.Definition.Unit != nil && missing.Code == module.CodeNotInstalled {
			missing.Severity = diag.Note
		}
		pass.CannotRead(missing)
	}
	result := pass.Run(rules(request)...)
	if request.WarnOnly {
		result.Findings = result.Findings.AsWarnings()
	}
	if authored.IsPartial() {
		result.Findings = withoutUndeclared(authored, result.Findings)
	}
	audited := unsettled{request: request, dir: authored.Dir(), unset: authored.Root.UnsetVariables(), validated: result.Validated}
	found := authored.Locate(append(result.Unchecked, result.Findings...))
	audited.found, audited.claims = splitClaims(ignore.WithoutCommentedIn(authored.Dir(), tree, found))
	return audited
}

// WithoutNotes returns a copy that lacks the diagnostics of severity Note.
func WithoutNotes(found diag.Diagnostics) diag.Diagnostics {
	return slices.DeleteFunc(slices.Clone(found), func(d diag.Diagnostic) bool { return d.Severity == diag.Note })
}

// sortedOnce sorts diagnostics by place, and keeps the most severe of those that say the same.
func sortedOnce(found diag.Diagnostics) diag.Diagnostics {
	compare := func(a, b diag.Diagnostic) int {
		return cmp.Or(
			cmp.Compare(a.Range.Filename, b.Range.Filename),
			cmp.Compare(a.Range.Start.Line, b.Range.Start.Line),
			cmp.Compare(a.Range.Start.Column, b.Range.Start.Column),
			cmp.Compare(a.Code, b.Code),
			cmp.Compare(a.Summary, b.Summary),
			cmp.Compare(a.Detail, b.Detail),
			cmp.Compare(a.Identity.Rule, b.Identity.Rule),
			slices.Compare(a.Deployments, b.Deployments),
		)
	}
	slices.SortStableFunc(found, func(a, b diag.Diagnostic) int {
		return cmp.Or(compare(a, b), cmp.Compare(a.Severity, b.Severity))
	})
	return slices.CompactFunc(found, func(a, b diag.Diagnostic) bool { return compare(a, b) == 0 })
}

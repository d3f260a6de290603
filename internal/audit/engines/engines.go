// Package engines finds what a release of Terraform or OpenTofu would refuse in a configuration. The features that
// releases differ in are the rows of features.go.
package engines

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/values"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Unsupported returns the rule that reports what any of the releases refuses, in the files that its engine reads.
// Given none, it reports what no release of the engine in use has, and nothing if that engine is not known.
func Unsupported(releases []Release) *rule.Rule {
	return &rule.Rule{
		Name: "engines",
		Doc:  "A release of Terraform or OpenTofu lacks a function, block or argument, or does not meet a required_version.",
		// The rule applies the patches itself, as each engine reads other files.
		Reads: rule.AsAuthored,
		// During a plan, the engine has said for itself what it refuses.
		Runs:          rule.WithoutPlan,
		IgnoresInputs: true,
		Check:         func(pass *rule.Pass) { check(pass, releases) },
	}
}

// Refused returns the rule that evaluates the deployment as each of the releases does, and reports what fails only there.
func Refused(releases []Release) *rule.Rule {
	return &rule.Rule{
		Name:  "engines-evaluated",
		Doc:   "A release of Terraform or OpenTofu fails on an expression that newer ones evaluate.",
		Reads: rule.AsPatched,
		Runs:  rule.WithoutPlan,
		Check: func(pass *rule.Pass) { evaluate(pass, releases) },
	}
}

func evaluate(pass *rule.Pass, releases []Release) {
	report := &report{byKey: map[findingKey]*finding{}}
	for _, release := range releases {
		var lacked eval.Behavior
		byBehavior := map[eval.Behavior]*feature{}
		for _, f := range features {
			if byBehavior[f.behavior] = f; !release.has(f) {
				lacked |= f.behavior
			}
		}
		view, err := pass.Tree, error(nil)
		if view.DependsOnEngine() {
			view, err = view.AsReadBy(release.Engine)
		}
		// Unsupported has said what cannot be read.
		if err != nil || lacked == 0 {
			continue
		}
		for _, refusal := range values.RefusedWithout(pass, lacked, view) {
			used := use{feature: byBehavior[refusal.Needs], at: refusal.Range}
			if refusal.Doubt != (rule.Doubt{}) {
				used.doubt = "A plan may pass, because " + cmp.Or(refusal.Doubt.Because, "it may not come here") + "."
			}
			report.addUse(refusal.Module, used, release)
		}
	}
	report.reportTo(pass, releases)
}

func check(pass *rule.Pass, releases []Release) {
	tree := pass.Tree
	// The tree has the files of the engine in use, so it has to be read again only for another engine, or for patches.
	readAgain := len(releases) > 0 || tree.Patches() != nil
	if len(releases) == 0 && tree.Engine() != "" {
		releases = []Release{{Engine: tree.Engine()}}
	}
	report := &report{byKey: map[findingKey]*finding{}}
	for _, release := range releases {
		view := tree
		if readAgain {
			var err error
			view, err = tree.AsReadBy(release.Engine)
			if err != nil {
				problem := diag.FromError(err)
				effect := "So nothing was checked for " + release.String() + "."
				problem.Detail = strings.TrimSpace(problem.Detail + "\n\n" + effect)
				pass.CannotRead(problem)
				continue
			}
			for _, missing := range view.Missing {
				pass.CannotRead(missing.WithSeverity(diag.Note))
			}
		}
		checkRelease(view, release, report)
	}
	report.reportTo(pass, releases)
}

func checkRelease(tree *module.Tree, release Release, report *report) {
	lacked := slices.DeleteFunc(slices.Clone(features), release.has)
	isNewer := release.isNewerThanTable(tree.Root.Config)
	// Calls of one folder have the same uses. The root differs, and is never called.
	usesIn := map[*module.Config][]use{}
	for _, mod := range tree.Modules {
		if _, searched := usesIn[mod.Config]; !searched {
			usesIn[mod.Config] = findUses(mod, lacked)
		}
		for _, used := range usesIn[mod.Config] {
			if isNewer {
				used.doubt = cmp.Or(used.doubt, "This release is newer than any that guard knows, and may have it.")
			}
			if used.feature.polyfill != byPatch || !release.has(namespaces) || !isPolyfilled(tree, mod) {
				report.addUse(mod, used, release)
			}
		}
		for _, required := range unmetConstraints(mod.Config, release) {
			report.addConstraint(mod, required, release)
		}
	}
}

// isPolyfilled reports whether an applied patch has polyfill for a module. It rewrites only the calls that the engine
// in use lacks, so those that another engine lacks are still in the files, and would be rewritten under that one.
func isPolyfilled(tree *module.Tree, mod *module.Module) bool {
	if tree.Patches() == nil || !mod.InPackage() {
		return false
	}
	for _, patch := range tree.Patches().Patches {
		if !patch.Polyfill || patch.TestRun != "" {
			continue
		}
		bases, _ := tree.Find(patch.Dir) // A patch whose folder has gone covers nothing.
		for _, base := range bases {
			below, isBelow := strings.CutPrefix("."+mod.Address, strings.TrimSuffix("."+base.Address, ".")+".")
			covers := func(target string) bool { return addrs.NewPattern(target).Covers(below) }
			if isBelow && slices.ContainsFunc(patch.Targets, covers) {
				return true
			}
		}
	}
	return false
}

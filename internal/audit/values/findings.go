package values

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A finding is one failure in one instance.
type finding struct {
	diag.Diagnostic

	site  explain.Site
	blame explain.Blame
	// doubt, if it is set, is why the failure is not certain.
	doubt rule.Doubt
	// inAnyInstance is set for what validate finds, which is no instance of its own.
	inAnyInstance bool
	// needs is that of the failure.
	needs eval.Behavior
}

func (f finding) severity() diag.Severity {
	return rule.Finding{Diagnostic: f.Diagnostic, Doubts: []rule.Doubt{f.doubt}}.Weighed().Severity
}

// A cause is what the findings that are shown as one have in common.
type cause struct {
	site, blamed hcl.Range
	// summary is empty for a condition, whose summary names the instance.
	summary string
}

func (f finding) isOfCondition() bool {
	return f.Code == CodeFailedValidation || f.Code == CodeFailedPrecondition
}

func (f finding) cause() cause {
	if f.isOfCondition() {
		return cause{site: f.site.Range, blamed: f.blame.Range}
	}
	return cause{f.site.Range, f.blame.Range, f.Summary}
}

// findings is in the order in which they were met.
type findings []finding

// withoutStandIns leaves out what validate finds in a module whose instances have the same failure, and gives those
// its verdict if that is graver. A module is validated only where needed, which must not change a baseline's entries.
func (f findings) withoutStandIns() findings {
	type moduleCause struct {
		module *module.Module
		cause  cause
	}
	standIns, hasInstances := map[moduleCause]finding{}, map[moduleCause]bool{}
	for _, found := range f {
		if key := (moduleCause{found.site.Module, found.cause()}); found.inAnyInstance {
			standIns[key] = found
		} else {
			hasInstances[key] = true
		}
	}
	var kept findings
	for _, found := range f {
		key := moduleCause{found.site.Module, found.cause()}
		if standIn, exists := standIns[key]; exists && standIn.severity() < found.severity() {
			found.Diagnostic, found.doubt = standIn.Diagnostic, standIn.doubt
		}
		if !found.inAnyInstance || !hasInstances[key] {
			kept = append(kept, found)
		}
	}
	return kept
}

func (f finding) reportTo(pass *rule.Pass) {
	d := f.blame.Apply(f.Diagnostic).About(f.site.Module.Address).Of(codeAt(f.site, f.isOfCondition()), f.site.Address)
	d.Group = diag.Group{Key: fmt.Sprint(f.cause()), Describe: rule.CountInstances}
	if d.Code == CodeUnknownReference && f.blame.Range == f.site.Range {
		// One declaration is the remedy for all uses of a name.
		d.Group = diag.Group{Key: f.site.Module.Address + " " + d.Summary, Describe: rule.CountUses}
	}
	// A plan does not go on with a value that has failed a validation, so whatever else fails on it is no news.
	topic := rule.TopicOfValue(d.Range)
	if d.Code != CodeFailedValidation {
		d.Topic = topic
	} else if f.blame.Given && d.Range.Filename != "" {
		d.Supersedes = []string{topic}
	}
	pass.Report(d, f.doubt)
}

func (v visit) add(found finding) {
	found.doubt = v.pass.DoubtIn(found.site.Module, found.doubt)
	found.inAnyInstance = v.validating
	v.findings = append(v.findings, found)
}

// A subject is what the walk checks: a block such as local.a, or a part of one such as the count of aws_subnet.this.
// The block's name is relative to its module.
type subject struct{ part, block string }

func (v visit) site(of subject, at hcl.Range) explain.Site {
	site := v.pass.Site(v.scope.Module, v.scope.AddressOf(of.block), at)
	if of.part == "" {
		return site
	}
	return site.Part(of.part, at)
}

// report adds the failures of one argument.
func (v visit) report(of subject, failures []*eval.Failure) {
	for _, failure := range failures {
		site := v.site(of, failure.Range)
		switch {
		case failure.Kind == eval.Possible && !v.validating:
			v.pass.UndecidedBy(site, failure.Subject)
		case failure.Kind != eval.Possible:
			v.reportFailure(site, failure)
		}
	}
}

func (v visit) reportFailure(site explain.Site, failure *eval.Failure) {
	v.validate(v.scope.Module)
	if !v.validating && v.inherent[failure.Range] {
		return
	}
	found := finding{site: site, doubt: v.doubtAbout(failure.Subject), blame: site.Itself(), needs: failure.Needs}
	found.Diagnostic = diag.Diagnostic{Code: CodeFailedExpression, Summary: failure.Summary, Detail: failure.Detail}
	switch failure.Kind {
	case eval.Undeclared:
		found.Code = CodeUnknownReference
	case eval.MissingFile:
		// Something may write the file before the plan.
		found.doubt = rule.Doubt{AtMost: diag.Note}
	}
	if v.validating {
		v.inherent[failure.Range] = v.doubt == rule.Doubt{}
	}
	if failure.Kind != eval.Undeclared {
		found.blame = site.Value(failure.Culprit(), "")
	}
	if code := failure.Code(); code != "" && found.blame.Range != site.Range {
		found.Detail += " The expression is " + code + "."
	}
	if len(found.blame.Trace) == 0 && strings.Contains(site.Address, "[") {
		// The line alone does not say which instance fails.
		found.blame.Trace = []diag.Step{site.Step}
	}
	v.add(found)
}

// doubtAbout returns why a failure of some values here is not certain, if it is not.
func (v visit) doubtAbout(values ...*eval.Value) rule.Doubt {
	return cmp.Or(v.doubt, rule.DoubtAbout(values...))
}

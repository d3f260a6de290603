package values

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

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
	// doubt, if it is not empty, is why the failure is not certain.
	doubt string
	// inAnyInstance is set for what validate finds, which is no instance of its own.
	inAnyInstance bool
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

func (f *findings) add(found finding) {
	if found.doubt != "" && found.Severity == diag.Error {
		found.Severity = diag.Warning
		found.Detail = strings.TrimSpace(found.Detail + "\n\nThis is a warning, because " + found.doubt + ".")
	}
	*f = append(*f, found)
}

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
		if standIn, exists := standIns[key]; exists && standIn.Severity < found.Severity {
			found.Diagnostic = standIn.Diagnostic
		}
		if !found.inAnyInstance || !hasInstances[key] {
			kept = append(kept, found)
		}
	}
	return kept
}

func (f findings) diagnostics() diag.Diagnostics {
	var all diag.Diagnostics
	for _, found := range f.withoutStandIns() {
		d := found.blame.Apply(found.Diagnostic).About(found.site.Module.Address).
			Of(ruleAt(found.site, found.isOfCondition()), found.site.Address)
		d.Group = diag.Group{Key: fmt.Sprint(found.cause()), Describe: countInstances}
		// A plan does not go on with a value that has failed a validation, so whatever else fails on it is no news.
		topic := "the value at " + d.Range.String()
		if d.Code != CodeFailedValidation {
			d.Topic = topic
		} else if found.blame.Given && d.Range.Filename != "" {
			d.Supersedes = []string{topic}
		}
		all = append(all, d)
	}
	return all
}

func countInstances(members diag.Diagnostics) diag.Diagnostic {
	shown, instances := members[0], map[string]bool{}
	for _, member := range members {
		instances[member.Identity.Instance] = true
	}
	if others := len(instances) - 1; others > 0 {
		shown.Detail += "\n\nThe same fails in " + diag.Count(others, "other instance") + "."
	}
	return shown
}

func (v visit) add(found finding) {
	if v.lacksVariables && (found.doubt == onDefault || found.doubt == unknownInstances) &&
		found.Severity != diag.Note {
		found.Severity = diag.Note
		found.Detail += "\n\nThis is only a note, because " + found.doubt + ", and a required variable has no value. " +
			"Give the audit the variables of a real run."
	}
	if v.lacksPatches && found.doubt == "" && found.site.Module.InPackage() {
		found.doubt = "a patch that is not applied here may change the module"
	}
	found.inAnyInstance = v.validating
	v.findings.add(found)
}

// These doubts can be settled by the variables of a run.
const (
	onDefault        = "it rests on the default of a root variable, which a run may set"
	unknownInstances = "guard cannot tell whether the block has any instance"
)

// site takes a subject such as "local.a" or "count of aws_subnet.this", and puts the module's address into it.
func (v visit) site(subject string, at hcl.Range) explain.Site {
	address := v.scope.AddressOf(subject)
	if part, whole, hasPart := strings.Cut(subject, " of "); hasPart {
		address = part + " of " + v.scope.AddressOf(whole)
	}
	return explain.Site{Step: diag.Step{Address: address, Range: at}, Tree: v.tree, Module: v.scope.Module}
}

// report adds the failures of one argument.
func (v visit) report(subject string, failures []*eval.Failure) {
	for _, failure := range failures {
		site := v.site(subject, failure.Range)
		switch {
		case failure.Kind == eval.Possible && !v.validating:
			v.undecided.Add(site, failure.Subject)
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
	found := finding{site: site, doubt: v.doubtAbout(failure.Subject), blame: site.Itself()}
	found.Diagnostic = diag.Diagnostic{Code: CodeFailedExpression, Summary: failure.Summary, Detail: failure.Detail}
	switch failure.Kind {
	case eval.Undeclared:
		found.Code = CodeUnknownReference
	case eval.MissingFile:
		found.Severity = diag.Note
	}
	if v.validating {
		v.inherent[failure.Range] = v.doubt == ""
	}
	if failure.Kind != eval.Undeclared {
		found.blame = site.Value(failure.Subject, "")
	}
	if len(found.blame.Trace) == 0 && strings.Contains(site.Address, "[") {
		// The line alone does not say which instance fails.
		found.blame.Trace = []diag.Step{site.Step}
	}
	v.add(found)
}

// doubtAbout returns why a failure of a value here is not certain, or "".
func (v visit) doubtAbout(values ...*eval.Value) string {
	var basis eval.Basis
	for _, value := range values {
		basis |= value.Basis()
	}
	switch {
	case v.doubt != "":
		return v.doubt
	case basis&eval.OnDefault != 0:
		return onDefault
	case basis&eval.OnProvider != 0:
		return "it rests on a value that a provider may decide otherwise"
	case basis&eval.OnMachine != 0:
		return "it rests on a file or a path that can differ where the plan runs"
	}
	return ""
}

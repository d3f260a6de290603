package values

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// A finding is one cause of failures, however many instances have them.
type finding struct {
	diag.Diagnostic

	site  explain.Site
	blame explain.Blame
	// doubt, if it is not empty, is why the failure is not certain.
	doubt string
	// inAnyInstance is set for what validate finds, which is no instance of its own.
	inAnyInstance bool
	// addresses has the site's address in each instance that fails.
	addresses map[string]bool
}

// findings is in the order in which they were met. The zero value is empty.
type findings struct {
	all     []*finding
	byCause map[cause]*finding
	// bySite has the finding of each failure that was traced at a site.
	bySite map[explain.Place][]*finding
}

// takesUntraced counts a failure with the last finding at its site, if enough have been traced there.
func (f *findings) takesUntraced(site explain.Site) bool {
	traced := f.bySite[site.Place()]
	if len(traced) < explain.MostTraced {
		return false
	}
	traced[len(traced)-1].addresses[site.Address] = true
	return true
}

type cause struct {
	site, blamed hcl.Range
	summary      string
}

func (f *findings) add(found finding) {
	if f.byCause == nil {
		f.byCause, f.bySite = map[cause]*finding{}, map[explain.Place][]*finding{}
	}
	if found.doubt != "" && found.Severity == diag.Error {
		found.Severity = diag.Warning
		found.Detail = strings.TrimSpace(found.Detail + "\n\nThis is a warning, because " + found.doubt + ".")
	}
	key := cause{site: found.site.Range, blamed: found.blame.Range}
	if found.Code != CodeFailedValidation && found.Code != CodeFailedPrecondition {
		key.summary = found.Summary
	}
	earlier := f.byCause[key]
	if earlier == nil {
		earlier = &finding{addresses: map[string]bool{}}
		earlier.Severity = diag.Note + 1
		f.byCause[key], f.all = earlier, append(f.all, earlier)
	}
	at := found.site.Place()
	f.bySite[at] = append(f.bySite[at], earlier)
	if !found.inAnyInstance {
		earlier.addresses[found.site.Address] = true
	}
	if found.Severity < earlier.Severity {
		found.addresses = earlier.addresses
		*earlier = found
	}
}

func (f *findings) diagnostics() diag.Diagnostics {
	// A plan does not go on with a value that has failed a validation, so whatever else fails on it is no news.
	refused := map[hcl.Range]diag.Severity{}
	for _, found := range f.all {
		if found.Code == CodeFailedValidation && found.blame.Given && found.blame.Range.Filename != "" {
			refused[found.blame.Range] = found.Severity
		}
	}
	var all diag.Diagnostics
	for _, found := range f.all {
		severity, isRefused := refused[found.blame.Range]
		if isRefused && severity <= found.Severity && found.Code != CodeFailedValidation {
			continue
		}
		shown := found.blame.Apply(found.Diagnostic).About(found.site.Module.Address)
		if others := len(found.addresses) - 1; others > 0 {
			shown.Detail += "\n\nThe same fails in " + diag.Count(others, "other instance") + "."
		}
		all = append(all, shown)
	}
	return all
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
	if !v.validating && v.inherent[failure.Range] || v.findings.takesUntraced(site) {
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

package audit

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/baseline"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/ignore"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/plan"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/why"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// everyCode stands for a code in an entry of Request.Errors.
const everyCode = "all"

// ValidateIgnore checks an entry of the form CODE or CODE:PATTERN. Its error completes a sentence about the entry.
func ValidateIgnore(entry string) error { return ignore.Validate(entry) }

// ValidateError is ValidateIgnore for an entry whose code can also be "all".
func ValidateError(entry string) error {
	if code, _, _ := strings.Cut(entry, ":"); code == everyCode {
		return ignore.ValidatePattern(entry)
	}
	return ignore.Validate(entry)
}

// Plan audits a plan that was made from the root module in dir. Of the request, it takes Ignore, Errors and Baseline.
func Plan(parsed *plan.Plan, dir string, request Request) plan.Result {
	result := plan.Audit(parsed, plan.Request{Dir: dir, Ignore: request.Ignore})
	result.Findings = request.settle(dir, result.Findings)
	result.Undecided = request.settle(dir, result.Undecided)
	return result
}

// settle removes the findings in a root module that are ignored or in the baseline, and then raises the warnings that
// the user wants as errors. Every audit ends with it. No finding may be given twice.
func (r Request) settle(dir string, found diag.Diagnostics) diag.Diagnostics {
	found = r.withoutIgnored(found)
	if r.Baseline != nil {
		found = r.Baseline.Filter(dir, found)
	}
	raised := ignore.NewList(r.Errors)
	for i, d := range found {
		address := why.BlockOf(d.Address)
		if d.Severity == diag.Warning &&
			(raised.Covers(everyCode, address) || raised.Covers(d.Code, address) || raised.Covers(d.Replaces, address)) {
			found[i].Severity = diag.Error
		}
	}
	return found
}

func (r Request) withoutIgnored(found diag.Diagnostics) diag.Diagnostics {
	ignored := ignore.NewList(r.Ignore)
	return slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
		return ignored.Covers(d.Code, why.BlockOf(d.Address))
	})
}

// WithBaseline returns the request with the baseline that a guard_audit block names, relative to the root module.
// The name can be empty. A baseline that the request has already is kept, as the command line comes first.
func (r Request) WithBaseline(tree *module.Tree, name string) (Request, error) {
	if name == "" || r.Baseline != nil {
		return r, nil
	}
	if r.Baselines == nil {
		r.Baselines = &baseline.Set{}
	}
	var err error
	r.Baseline, err = r.Baselines.Open(tree.WorkDir, name)
	return r, err
}

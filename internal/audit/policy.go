package audit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/baseline"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/ignore"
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

// An unsettled is all that one audit of a root module found, with a finding for each instance, and the request that says
// what becomes of it.
type unsettled struct {
	request Request
	dir     string
	found   diag.Diagnostics
	// claims become findings only in settleClaims.
	claims diag.Diagnostics
	// oldClaims were made before a change too. They are no news, but a new claim can conflict with them.
	oldClaims diag.Diagnostics
	// unset has the required variables that had no value.
	unset []*module.Variable
	// validated counts the resources that their providers have judged.
	validated int
}

// shown returns what the user sees, sorted by place.
func (u unsettled) shown() diag.Diagnostics {
	found := u.request.settle(u.dir, withoutCopies(u.found))
	if !u.request.Notes {
		found = WithoutNotes(found)
	}
	return sortedOnce(found)
}

// withoutCopies removes what a rule has said twice of one instance, as it does of a value that several runs of a test
// share. The members of a group have been counted by their rule.
func withoutCopies(found diag.Diagnostics) diag.Diagnostics {
	type statement struct {
		at                               hcl.Range
		severity                         diag.Severity
		address, rule, instance, message string
	}
	said := map[statement]bool{}
	return slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
		if d.Group.Key != "" {
			return false
		}
		key := statement{d.Range, d.Severity, d.Address, d.Identity.Rule, d.Identity.Instance, d.Message()}
		isCopy := said[key]
		said[key] = true
		return isCopy
	})
}

// settle removes the findings in a root module that are ignored or in the baseline, and raises the warnings that the
// user wants as errors. Only then does it fold the findings of one cause, so that no silenced one can hide another.
func (r Request) settle(dir string, found diag.Diagnostics) diag.Diagnostics {
	found = r.withoutIgnored(found)
	if r.Baseline != nil {
		found = r.Baseline.Filter(dir, found)
	}
	raised := ignore.NewList(r.Errors)
	for i, d := range found {
		address := addrs.BlockOf(d.Address)
		if d.Severity == diag.Warning &&
			(raised.Covers(everyCode, address) || raised.Covers(d.Code, address) || raised.Covers(d.Replaces, address)) {
			found[i].Severity = diag.Error
		}
	}
	return found.Folded()
}

func (r Request) withoutIgnored(found diag.Diagnostics) diag.Diagnostics {
	ignored := ignore.NewList(r.Ignore)
	return slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
		block := addrs.BlockOf(d.Address)
		return ignored.Covers(d.Code, block) || ignored.Covers(d.Undecides, block) ||
			d.OtherAddress != "" && ignored.Covers(d.Code, addrs.BlockOf(d.OtherAddress))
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

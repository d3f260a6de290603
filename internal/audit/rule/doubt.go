package rule

import (
	"cmp"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Doubt is a reason why a finding may be no mistake, or none that the user can correct. For example, a validation
// that fails on the default of a root variable passes if the real run sets that variable.
//
// The zero value is no doubt at all, so a function can return it, and cmp.Or picks the first real one.
type Doubt struct {
	// AtMost is the gravest severity that the finding can have: Warning or Note.
	AtMost diag.Severity
	// Because completes "This is a warning, because ...". It is empty where the detail needs no such sentence.
	Because string
	// Advice, if set, is a sentence that says how to settle the doubt.
	Advice string
	// Inline adds the sentences to the last paragraph of the detail. Otherwise they are a paragraph of their own.
	Inline bool
}

// Warning returns a doubt that makes an error a warning.
func Warning(because string) Doubt { return Doubt{AtMost: diag.Warning, Because: because} }

// Note returns a doubt that makes an error or a warning a note.
func Note(because string) Doubt { return Doubt{AtMost: diag.Note, Because: because} }

// These are the doubts about a value that rests on an assumption.
var (
	OnDefault     = Warning("it rests on the default of a root variable, which a run may set")
	OnProvider    = Warning("it rests on a value that a provider may decide otherwise")
	OnMachine     = Warning("it rests on a file or a path that can differ where the plan runs")
	OnOtherRoot   = Warning("it rests on an output of another root module, whose state may be older than its code")
	OnEnvironment = Warning("it rests on the environment or a feature flag, which can differ where Terragrunt runs")
	OnState       = Warning("it rests on an argument in ignore_changes, for which a plan takes what the state has")
	OnRelease     = Warning("another release of the engine, or one newer than guard, may accept it")
)

// These are the doubts about a block that a plan may not come to.
var (
	UnknownInstances = Warning("guard cannot tell whether the block has any instance")
	UnusedProvider   = Warning("nothing seems to use this provider block")
)

// lacks is what an audit was not given: variables that a run must have, or the patches that are declared.
type lacks struct{ variables, patches bool }

var lacking = NewAnalysis(func(pass *Pass) lacks { return lacks{len(pass.Root.UnsetVariables()) > 0, pass.LacksPatches()} })

// DoubtIn returns the doubt about a failure in a module, given that about its values and what the audit lacks.
func (p *Pass) DoubtIn(mod *module.Module, doubt Doubt) Doubt {
	switch lacked := lacking.Of(p); {
	case lacked.variables && (doubt == OnDefault || doubt == UnknownInstances):
		return doubt.WithoutVariables()
	case lacked.patches && mod.InPackage():
		return cmp.Or(doubt, Warning("a patch that is not applied here may change the module"))
	}
	return doubt
}

// DoubtAbout returns the doubt about a finding that follows from some values. It is zero if they are certain.
func DoubtAbout(values ...*eval.Value) Doubt {
	var basis eval.Basis
	for _, value := range values {
		basis |= value.Basis()
	}
	switch {
	case basis&eval.OnDefault != 0:
		return OnDefault
	case basis&eval.OnProvider != 0:
		return OnProvider
	case basis&eval.OnMachine != 0:
		return OnMachine
	case basis&eval.OnOtherRoot != 0:
		return OnOtherRoot
	case basis&eval.OnEnvironment != 0:
		return OnEnvironment
	case basis&eval.OnState != 0:
		return OnState
	case basis&eval.OnRelease != 0:
		return OnRelease
	}
	return Doubt{}
}

// WithoutVariables returns the doubt for an audit that lacks a required variable. The variables of a real run would
// settle the doubt, and the defaults alone may be no deployment at all, so the finding is only a note.
func (d Doubt) WithoutVariables() Doubt {
	lowered := Note(d.Because + ", and a required variable has no value")
	lowered.Advice = "Give the audit the variables of a real run."
	return lowered
}

// A Finding is a diagnostic whose doubts have not been weighed yet. It is for a rule that must hold its findings, or
// compare them, before it reports them.
type Finding struct {
	diag.Diagnostic

	Doubts []Doubt
}

// Weighed returns the diagnostic with the severity that its doubts leave it, and with the sentence that says why.
// The doubt that lowers it furthest decides, and of several such the first. One that lowers nothing is not mentioned.
func (f Finding) Weighed() diag.Diagnostic {
	found, decisive := f.Diagnostic, Doubt{}
	for _, doubt := range f.Doubts {
		if doubt.AtMost > found.Severity {
			found.Severity, decisive = doubt.AtMost, doubt
		}
	}
	if decisive.Because == "" {
		return found
	}
	separator, verdict := "\n\n", "This is a warning"
	if decisive.Inline {
		separator = " "
	}
	if found.Severity == diag.Note {
		verdict = "This is only a note"
	}
	found.Detail = strings.TrimSpace(found.Detail + separator + verdict + ", because " + decisive.Because + ". " + decisive.Advice)
	return found
}

package rule

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A Pass gives a rule the deployment to check, and collects what the rule finds.
type Pass struct {
	// Deployment has the modules in the view that the rule reads. It is nil for a plan whose configuration is missing.
	*deployment.Deployment
	// Result is shared by all rules of one audit.
	*Result

	Occasion Occasion
	// Change is what the plan does, or on the occasion OfChange would do. It is otherwise nil.
	Change *change.Set

	// Assumed is a doubt about all that the rules find, because the deployment itself is a guess.
	Assumed Doubt
	// Earlier, if set, is shared by the deployments of one root module. It spares running a rule that IgnoresInputs again.
	Earlier Memory

	analyses  map[analysisOf]any
	undecided *undecidedChecks
}

// A Result is what the rules of one audit reported, in that order.
type Result struct {
	// Findings are the mistakes, and the notes on what is undecided.
	Findings diag.Diagnostics
	// Unchecked says what could not be read. An error here stays one where the user asks for warnings only.
	Unchecked diag.Diagnostics
	// Skipped has the checks of a plan that needed its configuration, and did not have it.
	Skipped []Skip
	// Validated counts the resource, data and ephemeral blocks that their providers have judged.
	Validated int
}

// A Memory has what rules have reported, by their names and the modules that they read.
type Memory map[ruleOn]Result

type ruleOn struct {
	rule string
	tree *module.Tree
}

// A Skip is a check that was not made: the code that it would report, and the address of a resource without keys.
type Skip struct {
	Code  diag.Code
	Block string
}

// NewPass begins an audit. With a plan or a change, the deployment has the modules that a plan reads. On any other occasion it has
// them as authored.
func NewPass(opened *deployment.Deployment, occasion Occasion) *Pass {
	return &Pass{
		Deployment: opened, Result: &Result{}, Occasion: occasion,
		analyses: map[analysisOf]any{}, undecided: newUndecidedChecks(),
	}
}

// Run runs those of the rules that are for the occasion, in their order.
func (p *Pass) Run(rules ...*Rule) *Result {
	for _, rule := range rules {
		if rule.Runs&p.Occasion == 0 {
			continue
		}
		pass := p
		if rule.Reads == AsPatched && p.Occasion&(WithPlan|WithFailedPlan|OfChange) == 0 {
			pass = patchedPass.Of(p)
		}
		if pass != nil && rule.IgnoresInputs && p.Earlier != nil {
			pass.recall(rule)
		} else if pass != nil {
			rule.Check(pass)
		}
	}
	return p.Result
}

// recall reports what a rule has found in an earlier deployment of the same modules, and runs it if there was none.
func (p *Pass) recall(rule *Rule) {
	key := ruleOn{rule.Name, p.Tree}
	found, isKnown := p.Earlier[key]
	if !isKnown {
		own := *p
		own.Result, own.Assumed = &found, Doubt{}
		rule.Check(&own)
		// Modules that are read again for each deployment are not kept.
		if p.Tree.Patches() == nil {
			p.Earlier[key] = found
		}
	}
	p.Findings, p.Unchecked = append(p.Findings, found.Findings...), append(p.Unchecked, found.Unchecked...)
}

// patchedPass is the pass for the rules that read the modules as patched. It is nil if those cannot be read.
var patchedPass = NewAnalysis(func(authored *Pass) *Pass {
	patched, err := authored.AsPatched()
	if err != nil {
		authored.Report(diag.FromError(err))
		return nil
	}
	pass := *authored
	pass.Deployment = patched
	return &pass
})

// LacksPatches reports whether the root module declares patches that are not applied, so that a plan will read other
// code than the rules do.
func (p *Pass) LacksPatches() bool {
	return p.Tree.Patches() == nil && len(eval.DataBlocks(p.Tree, p.Root, "guard_patch")) > 0
}

// Snapshot returns the resource instances: those of the plan if there is one, and else those that guard works out.
func (p *Pass) Snapshot() *snapshot.Snapshot {
	if p.Change != nil {
		return p.Change.After
	}
	return configured.Of(p)
}

var configured = NewAnalysis(func(pass *Pass) *snapshot.Snapshot { return snapshot.Of(pass.Deployment) })

// Report adds a finding. Give it the severity that it has when it is certain, and leave it to the doubts to lower that.
func (p *Pass) Report(found diag.Diagnostic, doubts ...Doubt) {
	p.Findings = append(p.Findings, Finding{found, append(slices.Clip(doubts), p.Assumed)}.Weighed())
}

// CannotRead says that a file or a module was not checked, because it is missing or does not parse.
func (p *Pass) CannotRead(problems ...diag.Diagnostic) {
	p.Unchecked = append(p.Unchecked, problems...)
}

// An Analysis is work that several rules need, such as following every key through the modules. It is done once for
// each deployment, when the first of those rules asks for it.
type Analysis[T any] struct{ work func(*Pass) T }

// NewAnalysis declares an analysis. Keep the result in a package-level variable.
func NewAnalysis[T any](work func(*Pass) T) *Analysis[T] { return &Analysis[T]{work} }

// analysisOf identifies one result. Each analysis has a type of its own, which is why the map holds any.
type analysisOf struct {
	analysis   any
	deployment *deployment.Deployment
}

// Of returns the result for the deployment of a pass.
func (a *Analysis[T]) Of(pass *Pass) T {
	key := analysisOf{a, pass.Deployment}
	result, isDone := pass.analyses[key].(T)
	if !isDone {
		result = a.work(pass)
		pass.analyses[key] = result
	}
	return result
}

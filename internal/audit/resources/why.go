package plan

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/why"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Tracer returns what explains the plan, given the modules that it was made from.
func (p *Plan) Tracer(tree *module.Tree) *why.Tracer {
	return p.tracerFor(newSource(tree, &p.document, newInventory(&p.document).root).opened)
}

// checkDeferrals finds what deferred data sources harm, and the instances that made a plan fail. It must run before
// any other rule evaluates.
func (a *auditor) checkDeferrals(plan *Plan) {
	tree := a.tracer.tree
	isDeferred := func(r *resource) bool { return r.isData() && r.actions.Read() }
	if tree == nil || !plan.document.Errored && !slices.ContainsFunc(a.after, isDeferred) {
		return
	}
	a.result.Findings = slices.DeleteFunc(plan.tracerFor(a.tracer.opened).Check(), func(one diag.Diagnostic) bool {
		// A plan that passed knew all its instances, whatever -target left out of it.
		return one.Code == why.CodeUnknownInstances && !plan.document.Errored
	})
}

func (p *Plan) tracerFor(opened *deployment.Deployment) *why.Tracer {
	changes := make([]why.Change, 0, len(p.document.ResourceChanges))
	for _, planned := range p.document.ResourceChanges {
		if planned.DeposedKey != "" {
			continue
		}
		changes = append(changes, why.Change{
			Address: planned.Address, Block: addrs.BlockOf(planned.Address), Actions: planned.Change.Actions,
			Reason: planned.ActionReason, Replacement: replacementOf(planned),
		})
	}
	return why.New(opened, changes)
}

// replacementOf is empty for a change that no argument forces to be a replacement.
func replacementOf(planned *resourceChange) explain.Replacement {
	var replacement explain.Replacement
	change := planned.Change
	for _, path := range change.ReplacePaths {
		var names []string
		steps, _ := path.([]any)
		for _, step := range steps {
			if name, isName := step.(string); isName {
				names = append(names, name)
			}
		}
		if len(names) > 0 {
			replacement.Forcing = append(replacement.Forcing, names)
		}
	}
	if len(replacement.Forcing) > 0 {
		replacement.Before = decoded{value: change.Before}.toCty()
		replacement.After = decoded{value: change.After, unknown: change.AfterUnknown}.toCty()
	}
	return replacement
}

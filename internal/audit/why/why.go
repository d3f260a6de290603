// Package why traces deferred data sources, unknown instances and replacements to the line that causes them.
package why

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A Tracer answers for one root module, either from empty state or with a plan.
type Tracer struct {
	*deployment.Deployment

	// changes is nil without a plan.
	changes *change.Set
	// failure is set if planning failed.
	failure error
}

// New returns the tracer for a plan from empty state.
func New(opened *deployment.Deployment) *Tracer { return &Tracer{Deployment: opened} }

// ForPlan returns the tracer for a plan that was made from the root module in dir.
func ForPlan(plan *snapshot.Plan, dir string) (*Tracer, error) {
	planned := snapshot.OfPlan(plan, dir)
	return &Tracer{planned.Deployment, change.OfPlan(planned), plan.Failure()}, planned.Unreadable
}

// withTracer returns the check of a rule that needs a tracer. It does nothing for a plan without its configuration.
func withTracer(check func(*Tracer, *rule.Pass)) func(*rule.Pass) {
	return func(pass *rule.Pass) {
		if pass.Deployment != nil {
			check(&Tracer{Deployment: pass.Deployment, changes: pass.Change}, pass)
		}
	}
}

// eachScope visits every instance of every module, with one that stands for any where those are not known.
// Unlike Scope.Scopes, it visits all instances of a module before any module that it calls. Messages list addresses in
// this order.
func (t *Tracer) eachScope(visit func(*eval.Scope)) {
	for _, mod := range t.Tree.Modules {
		for _, scope := range t.Root.InstancesOf(mod) {
			visit(scope)
		}
	}
}

// partSite returns the site of an argument, such as the count of a block. The block's name is relative to the scope.
func (t *Tracer) partSite(scope *eval.Scope, block, part string, argument *module.Argument) explain.Site {
	return t.Site(scope.Module, scope.AddressOf(block), argument.Range).Part(part, argument.Range)
}

// repeatable has the kinds of block that can have instances.
var repeatable = []addrs.Kind{addrs.Data, addrs.Managed, addrs.Ephemeral, addrs.ModuleCall}

// A namedBlock is a block that can have instances.
type namedBlock struct {
	*module.Block

	symbol addrs.Symbol
}

// Package why traces deferred data sources, unknown instances and replacements to the line that causes them.
package why

import (
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Change is what a plan does to one instance of a resource or a data source.
type Change struct {
	// Address has instance keys, and Block lacks them.
	Address, Block string
	Actions        tfjson.Actions
	// Reason is the plan's action_reason.
	Reason string
	explain.Replacement
}

// A Tracer answers for one root module, either from empty state or with a plan.
type Tracer struct {
	*deployment.Deployment

	// changes is by address. It is nil without a plan.
	changes map[string]Change
}

// New takes nil changes for a plan from empty state. Otherwise the deployment must have the plan that has them.
func New(opened *deployment.Deployment, changes []Change) *Tracer {
	t := &Tracer{Deployment: opened}
	if changes != nil {
		t.changes = make(map[string]Change, len(changes))
	}
	for _, change := range changes {
		t.changes[change.Address] = change
	}
	return t
}

// changingIn returns the addresses of the resources for whose change a hold defers.
func (t *Tracer) changingIn(hold *eval.Hold) []string { return addressesOf(t.WaitsFor(hold)) }

// tracerOf returns the tracer for the deployment of a pass.
func tracerOf(pass *rule.Pass) *Tracer { return New(pass.Deployment, nil) }

// Check returns what UnknownInstances and DeferredData find with the tracer's changes.
func (t *Tracer) Check() diag.Diagnostics {
	pass := rule.NewPass(t.Deployment, rule.WithPlan)
	t.unknownInstances(pass)
	t.deferredData(pass)
	return pass.Findings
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

// blocksOf returns the resources, data sources and module blocks of a module.
func blocksOf(config *module.Config) []namedBlock {
	var blocks []namedBlock
	for _, kind := range repeatable {
		for _, symbol := range config.Symbols(kind) {
			blocks = append(blocks, namedBlock{config.Block(symbol), symbol})
		}
	}
	return blocks
}

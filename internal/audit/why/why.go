// Package why traces deferred data sources, unknown instances and replacements to the line that causes them.
package why

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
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
	tree  *module.Tree
	root  *eval.Scope
	waits *graph.Graph
	// changes is by address. It is nil without a plan. changing has the managed blocks with a change.
	changes  map[string]Change
	changing map[string]bool

	moduleHolds map[*module.Module]*eval.Hold
	dataHolds   map[eval.Block][]*eval.Hold
	// pending has what pendingOf returned for each hold.
	pending map[*eval.Hold][]eval.Block
}

// New tells the evaluator of root which data sources are deferred, so nothing may have been evaluated there yet.
// changes is nil for a plan from empty state. Otherwise root must be fed by the plan that has them.
func New(tree *module.Tree, root *eval.Scope, waits *graph.Graph, changes []Change) *Tracer {
	t := &Tracer{
		tree: tree, root: root, waits: waits, changing: map[string]bool{},
		moduleHolds: map[*module.Module]*eval.Hold{}, dataHolds: map[eval.Block][]*eval.Hold{},
		pending: map[*eval.Hold][]eval.Block{},
	}
	if changes != nil {
		t.changes = make(map[string]Change, len(changes))
	}
	for _, change := range changes {
		t.changes[change.Address] = change
		t.changing[change.Block] = t.changing[change.Block] || !change.Actions.NoOp()
	}
	root.SetHolds(t.holdsOn)
	return t
}

// holdsOn returns the holds on a data source that have a resource with a change.
func (t *Tracer) holdsOn(scope *eval.Scope, symbol addrs.Symbol) []*eval.Hold {
	block := eval.Block{Module: scope.Module, Symbol: symbol}
	if _, known := t.dataHolds[block]; !known {
		t.dataHolds[block] = t.waits.HoldsOnData(scope.Module, symbol)
	}
	holds := slices.DeleteFunc(slices.Clone(t.dataHolds[block]), func(hold *eval.Hold) bool {
		return !slices.ContainsFunc(hold.Resources, func(resource eval.Block) bool {
			return t.hasChange(scope, resource)
		})
	})
	for mod := scope.Module; mod != nil; mod = mod.Parent {
		if _, known := t.moduleHolds[mod]; !known {
			t.moduleHolds[mod] = t.waits.HoldOnModule(mod)
		}
		if hold := t.moduleHolds[mod]; hold != nil && len(t.pendingOf(hold)) > 0 {
			holds = append(holds, hold)
		}
	}
	return holds
}

// pendingOf returns the resources of a hold that have a change.
func (t *Tracer) pendingOf(hold *eval.Hold) []eval.Block {
	if _, known := t.pending[hold]; !known {
		t.pending[hold] = nil // A cycle finds this.
		t.pending[hold] = slices.DeleteFunc(slices.Clone(hold.Resources), func(resource eval.Block) bool {
			return !t.hasChange(t.root, resource)
		})
	}
	return t.pending[hold]
}

// changingIn returns the addresses of the resources for whose change a hold defers. There is at least one.
func (t *Tracer) changingIn(hold *eval.Hold) []string {
	if pending := t.pendingOf(hold); len(pending) > 0 {
		return addressesOf(pending)
	}
	// They are in a module whose own instances are not known.
	return addressesOf(hold.Resources)
}

// hasChange reports whether a resource has a change. From empty state, it has one if it certainly has an instance.
// Of a resource in the module of the data source, only the same instance of that module counts.
func (t *Tracer) hasChange(from *eval.Scope, resource eval.Block) bool {
	if t.changes != nil {
		return t.changing[resource.Address()]
	}
	scopes := []*eval.Scope{from}
	if from.Module != resource.Module {
		scopes = slices.DeleteFunc(t.root.InstancesOf(resource.Module),
			func(scope *eval.Scope) bool { return !scope.Exists() })
	}
	return slices.ContainsFunc(scopes, func(scope *eval.Scope) bool {
		return len(scope.Instances(&resource.Config().Block).Instances) > 0
	})
}

// Check returns the findings deferred-data and unknown-instances.
func (t *Tracer) Check() diag.Diagnostics {
	return append(t.unknownInstances(), t.deferredData()...)
}

// eachScope visits every instance of every module, with one that stands for any where those are not known.
func (t *Tracer) eachScope(visit func(*eval.Scope)) {
	for _, mod := range t.tree.Modules {
		for _, scope := range t.root.InstancesOf(mod) {
			visit(scope)
		}
	}
}

// A namedBlock is a block that can have instances.
type namedBlock struct {
	*module.Block

	symbol addrs.Symbol
}

// blocksOf returns the resources, data sources and module blocks of a module.
func blocksOf(config *module.Config) []namedBlock {
	var blocks []namedBlock
	for _, kind := range []addrs.Kind{addrs.Data, addrs.Managed, addrs.Ephemeral} {
		for _, symbol := range config.Symbols(kind) {
			blocks = append(blocks, namedBlock{&config.Resources[symbol].Block, symbol})
		}
	}
	for _, symbol := range config.Symbols(addrs.ModuleCall) {
		blocks = append(blocks, namedBlock{&config.Calls[symbol.Name].Block, symbol})
	}
	return blocks
}

func (t *Tracer) site(mod *module.Module, address string, at hcl.Range) explain.Site {
	return explain.Site{Step: diag.Step{Address: address, Range: at}, Tree: t.tree, Module: mod}
}

package deployment

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// holds tells the evaluator which data sources a plan defers. The graph has the lines that make a data source wait for
// resources, such as a depends_on. Such a line defers it only while one of those resources has a change.
type holds struct {
	deployment *Deployment
	// plan is nil for a plan from empty state.
	plan Plan

	// These have the answers of the graph and of pendingOf.
	onModule map[*module.Module]*eval.Hold
	onData   map[eval.Block][]*eval.Hold
	pending  map[*eval.Hold][]eval.Block
}

func newHolds(d *Deployment, plan Plan) holds {
	return holds{
		deployment: d, plan: plan,
		onModule: map[*module.Module]*eval.Hold{}, onData: map[eval.Block][]*eval.Hold{}, pending: map[*eval.Hold][]eval.Block{},
	}
}

// HoldsOn returns the lines that make a data source wait for resources, whether or not those change: first those of its
// own block, and then those of the module blocks above it.
func (d *Deployment) HoldsOn(mod *module.Module, symbol addrs.Symbol) []*eval.Hold {
	h, block := d.holds, eval.Block{Module: mod, Symbol: symbol}
	if _, known := h.onData[block]; !known {
		h.onData[block] = d.Graph().HoldsOnData(mod, symbol)
	}
	all := slices.Clone(h.onData[block])
	for ; mod != nil; mod = mod.Parent {
		if _, known := h.onModule[mod]; !known {
			h.onModule[mod] = d.Graph().HoldOnModule(mod)
		}
		if hold := h.onModule[mod]; hold != nil {
			all = append(all, hold)
		}
	}
	return all
}

// on returns the holds on a data source that have a resource with a change.
func (h holds) on(scope *eval.Scope, symbol addrs.Symbol) []*eval.Hold {
	return slices.DeleteFunc(h.deployment.HoldsOn(scope.Module, symbol), func(hold *eval.Hold) bool {
		if hold.Held != nil {
			return len(h.pendingOf(hold)) == 0
		}
		return !slices.ContainsFunc(hold.Resources, func(resource eval.Block) bool { return h.hasChange(scope, resource) })
	})
}

// pendingOf returns the resources of a hold that have a change.
func (h holds) pendingOf(hold *eval.Hold) []eval.Block {
	if _, known := h.pending[hold]; !known {
		// The count of one of those resources can read the very data source that is held. It then finds no change.
		h.pending[hold] = nil
		h.pending[hold] = slices.DeleteFunc(slices.Clone(hold.Resources), func(resource eval.Block) bool {
			return !h.hasChange(h.deployment.Root, resource)
		})
	}
	return h.pending[hold]
}

// hasChange reports whether a resource has a change. From empty state, it has one if it certainly has an instance.
// Of a resource in the module of the data source, only the same instance of that module counts.
func (h holds) hasChange(from *eval.Scope, resource eval.Block) bool {
	if h.plan != nil {
		return h.plan.Changes(resource.Address())
	}
	scopes := []*eval.Scope{from}
	if from.Module != resource.Module {
		scopes = slices.DeleteFunc(h.deployment.Root.InstancesOf(resource.Module),
			func(scope *eval.Scope) bool { return !scope.Exists() })
	}
	return slices.ContainsFunc(scopes, func(scope *eval.Scope) bool {
		return len(scope.Instances(&resource.Config().Block).Instances) > 0
	})
}

// WaitsFor returns the resources for whose change a hold defers data sources. There is at least one.
func (d *Deployment) WaitsFor(hold *eval.Hold) []eval.Block {
	if pending := d.holds.pendingOf(hold); len(pending) > 0 {
		return pending
	}
	// They are in a module whose own instances are not known.
	return hold.Resources
}

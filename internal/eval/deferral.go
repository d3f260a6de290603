package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Hold is a line that makes data sources wait for managed resources: a depends_on, a direct reference or a condition.
// While one of those resources has a change, the engines read the data sources only at apply.
type Hold struct {
	Range hcl.Range
	// Module is the one whose files have the line.
	Module *module.Module
	// Held is set for the depends_on of a module block. It is the module that the block calls.
	Held *module.Module
	// Resources is what the line waits for.
	Resources []Block
}

// A Block is a resource block in one module of a tree.
type Block struct {
	Module *module.Module
	Symbol addrs.Symbol
}

// Address is the block's address from the root module, without instance keys.
func (b Block) Address() string { return b.Module.AddressOf(b.Symbol) }

// Config is what the block says.
func (b Block) Config() *module.Resource { return b.Module.Config.Resources[b.Symbol] }

// A Deferral is why an instance of a data source is not read until apply. The zero value is for one that may be read
// at plan. It has only the most direct reasons: a module's depends_on is left out where the data source would be
// deferred without it.
type Deferral struct {
	Holds []*Hold
	// Arguments are those that are unknown until apply.
	Arguments []*Value
}

// Deferral returns why this instance of a data source is deferred.
func (i *Instance) Deferral(symbol addrs.Symbol) Deferral {
	if i.deferral != nil {
		return *i.deferral
	}
	// An argument that refers to the data source itself finds this placeholder, which ends the cycle.
	i.deferral = &Deferral{}

	var own, inherited Deferral
	if i.Scope.options.Holds != nil {
		for _, hold := range i.Scope.options.Holds(i.Scope, symbol) {
			if hold.Held == nil {
				own.Holds = append(own.Holds, hold)
			} else {
				inherited.Holds = append(inherited.Holds, hold)
			}
		}
	}
	var unknown []*Value
	i.WalkBody(&i.Scope.Module.Config.Resources[symbol].Body, func(found Evaluated) {
		if !found.IsAfterApply() {
			return
		}
		unknown = append(unknown, found.Value)
		if !found.isUnknownOnlyByModuleHolds() {
			own.Arguments = append(own.Arguments, found.Value)
		}
	})

	switch {
	case len(own.Holds)+len(own.Arguments) > 0:
		*i.deferral = own
	case len(inherited.Holds) > 0:
		*i.deferral = inherited
	default:
		i.deferral.Arguments = unknown
	}
	return *i.deferral
}

// deferred returns an attribute of a data source that is not read until apply, or nil for any other.
func (r resourceInstance) deferred(name string) *Value {
	if r.symbol.Kind != addrs.Data {
		return nil
	}
	deferral := r.Deferral(r.symbol)
	reasons := slices.Clone(deferral.Arguments)
	for _, hold := range deferral.Holds {
		reason := r.afterApply(name, cty.DynamicPseudoType)
		reason.cause.Hold, reason.cause.Reason = hold, "is not read until apply"
		reasons = append(reasons, reason)
	}
	if len(reasons) == 0 {
		return nil
	}
	return computed(cty.DynamicVal, reasons...)
}

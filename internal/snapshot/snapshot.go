// Package snapshot has the resource instances of a deployment as data: each with an address, its values, and the place
// in the configuration that each value comes from.
//
// A snapshot is taken either from a plan, with OfPlan, or from the configuration alone, with Of. The second looks like
// a plan from empty state in which guard knows less. A rule that reads a snapshot works on both, and cannot tell which
// it has.
package snapshot

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Snapshot has the instances of the resources and data sources of one deployment.
type Snapshot struct {
	// Deployment is nil for a plan whose configuration cannot be read. Unreadable then says why.
	Deployment *deployment.Deployment
	Unreadable error

	// After has what exists after an apply, changed or not. Before has what exists now, which only a plan knows.
	After, Before []*Resource
	// Removed has those of Before that an apply destroys and does not replace.
	Removed []*Resource
	// Forgotten has those that an apply takes out of the state, and that so remain in the cloud.
	Forgotten []*Resource

	// Open has the blocks whose instances guard cannot list, and Uninstalled the instances of the calls whose module it
	// lacks. A plan has neither.
	Open        []OpenBlock
	Uninstalled []addrs.Address

	// Planned has what a plan says of each instance, in its order.
	Planned []*Transition

	// source is nil unless the snapshot is that of a plan.
	source *planSource
}

// An OpenBlock is a resource or a module call whose instances are not known, as where its count needs a data source.
type OpenBlock struct {
	At addrs.Address
	// Scope is the module instance that has the block.
	Scope     *eval.Scope
	Expansion *eval.Expansion
}

// A Transition is what becomes of one object, or of one instance of a data source.
type Transition struct {
	// Before is nil for an object that is new, and After for one that does not remain.
	Before, After *Resource
	Actions       tfjson.Actions
	// Reason is the action_reason of a plan, such as replace_because_tainted.
	Reason string
	// Forcing has the paths that force a replacement, as names without positions: {"disk", "size"} for disk[0].size.
	Forcing [][]string
	// DeposedKey is set for an object that is left over from an earlier replacement.
	DeposedKey string
	// MovedFrom is the address in the state, where a moved block or the engine changes that.
	MovedFrom addrs.Address
}

// Of takes the snapshot of a configuration. All its instances are new.
func Of(opened *deployment.Deployment) *Snapshot {
	s := &Snapshot{Deployment: opened}
	configured := &configuredSource{resources: map[*eval.Instance]*Resource{}}
	for scope := range opened.Root.Scopes() {
		if !scope.Exists() {
			continue
		}
		for symbol, expansion := range scope.Expansions(addrs.Data, addrs.Managed, addrs.ModuleCall) {
			if !expansion.Known && symbol.Kind != addrs.Data {
				s.Open = append(s.Open, OpenBlock{scope.At().Then(addrs.Step{Symbol: symbol}), scope, expansion})
			}
			for _, instance := range expansion.Instances {
				if !symbol.IsCall() {
					s.addAfter(configured.newResource(instance, symbol))
				} else if scope.Module.Child(symbol.Name) == nil {
					s.Uninstalled = append(s.Uninstalled, instance.At(symbol))
				}
			}
		}
	}
	return s
}

// StandIns returns one resource for all instances of each managed resource that is open, or is in an open module call.
// Its address lacks the keys that are not known. Only the snapshot of a configuration has any.
func (s *Snapshot) StandIns() []*Resource {
	if len(s.Open) == 0 {
		return nil
	}
	var all []*Resource
	configured := &configuredSource{resources: map[*eval.Instance]*Resource{}}
	for scope := range s.Deployment.Root.Scopes() {
		for symbol, expansion := range scope.Expansions(addrs.Managed) {
			if expansion.Known && scope.Exists() {
				continue
			}
			for _, instance := range expansion.Possible() {
				all = append(all, configured.newResource(instance, symbol))
			}
		}
	}
	return all
}

func (s *Snapshot) addAfter(r *Resource) {
	r.ordinal, s.After = len(s.After), append(s.After, r)
}

// MayLack reports whether the deployment can have resources of a type that the snapshot lacks, because guard cannot
// list the instances of their block or cannot read their module.
func (s *Snapshot) MayLack(isWanted func(resourceType string) bool) bool {
	declaresOne := func(symbol addrs.Symbol) bool { return symbol.Kind == addrs.Managed && isWanted(symbol.Type()) }
	var mayHave func(*module.Module) bool
	mayHave = func(mod *module.Module) bool {
		return mod == nil || len(mod.Children) < len(mod.Config.Calls) ||
			slices.ContainsFunc(mod.Config.Symbols(addrs.Managed), declaresOne) || slices.ContainsFunc(mod.Children, mayHave)
	}
	return len(s.Uninstalled) > 0 || slices.ContainsFunc(s.Open, func(open OpenBlock) bool {
		last := open.At.Last()
		return declaresOne(last.Symbol) || last.IsCall() && mayHave(open.Scope.Module.Called(last))
	})
}

// HasConfiguration reports whether the root module at hand has the blocks that the snapshot was taken of. That of a
// plan can be missing, or have been edited since.
func (s *Snapshot) HasConfiguration() bool { return s.source == nil || s.source.hasConfiguration() }

// UsersBlock returns the place of the last block on the way to an address that is in the user's own files, or zero.
func (s *Snapshot) UsersBlock(at addrs.Address) hcl.Range {
	var place hcl.Range
	if s.Deployment == nil {
		return place
	}
	for mod := s.Deployment.Tree.Root; mod != nil && !mod.InPackage() && len(at) > 0; at = at[1:] {
		block := mod.Config.Block(at[0].Symbol)
		if block == nil {
			break
		}
		place, mod = block.Range, mod.Called(at[0])
	}
	return place
}

// Package change says what becomes of each resource instance of a deployment: what is added, changed, replaced, moved
// or destroyed, and which line causes that.
//
// OfPlan takes the engine's word for it. Between works it out from two configurations, such as a root module with the
// old and the new version of what it calls. Both give a Set, so whatever explains or reports a change is written once.
// This package knows nothing of versions of modules, or of reports.
package change

import (
	"cmp"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
)

// A Set is what an apply does to all instances of a deployment.
type Set struct {
	// After is the snapshot that the apply leads to.
	After *snapshot.Snapshot
	// Instances has those of the managed resources, also those that stay as they are.
	Instances []*Instance
	// Undecided has the blocks whose instances could not be compared. A plan has none.
	Undecided []Undecided

	// byAddress also has the data sources, and lacks what is left over from a replacement.
	byAddress map[string]*Instance
	// compared is nil for a plan.
	compared *comparison
	// keyOrigins has the answers of OriginOfKeys.
	keyOrigins cache.Cache[*eval.Expansion, Origin]
}

// An Instance is what becomes of one object.
type Instance struct {
	snapshot.Transition

	// At is where it is after all moves, and Address is that as text.
	At      addrs.Address
	Address string

	// Loss is why a comparison finds it destroyed, and Arguments are those that a comparison finds changed, or that may
	// have. A plan has neither.
	Loss      *moves.Loss
	Arguments []Argument
	// Doubt says in sentences why a comparison cannot decide it. Actions then has only what is certain, and MayDestroy
	// says whether it may also be replaced.
	Doubt      string
	MayDestroy bool

	// by is the last block that moved it, if a comparison has followed it.
	by *moves.Statement
	// isUpdated is set once any argument is certain to change. isStandIn is set for one that stands for any instance.
	isDecided, isUpdated, isStandIn bool
	// afterBlocks is where the moved blocks lead it, if a comparison has followed them. That differs from At where the
	// engine moves it further by itself.
	afterBlocks addrs.Address
	// origin is the answer of originOf, once that has been asked for.
	origin *Origin
}

// OfPlan returns the changes of a snapshot that was taken from a plan.
func OfPlan(planned *snapshot.Snapshot) *Set {
	s := &Set{After: planned, byAddress: map[string]*Instance{}}
	for _, transition := range planned.Planned {
		r := cmp.Or(transition.After, transition.Before)
		s.add(&Instance{Transition: *transition, At: r.At, Address: r.Address})
	}
	return s
}

func (s *Set) add(c *Instance) {
	if c.DeposedKey == "" {
		s.byAddress[c.Address] = c
	}
	if c.At.Last().Kind == addrs.Managed {
		s.Instances = append(s.Instances, c)
	}
}

// At returns what becomes of the instance of a resource or a data source that ends up at an address. It has no actions
// if there is none, and if the set is nil.
func (s *Set) At(address string) *Instance {
	if s == nil || s.byAddress[address] == nil {
		return &Instance{}
	}
	return s.byAddress[address]
}

// Destroys reports whether an apply destroys the object, also to replace it.
func (c *Instance) Destroys() bool { return slices.Contains(c.Actions, tfjson.ActionDelete) }

// IsReplaced reports whether an apply puts a new object in the place of the old one.
func (c *Instance) IsReplaced() bool { return len(c.Actions) > 1 }

// IsRemoved reports whether an apply destroys the object that the state has at an address, and puts none in its place.
func (c *Instance) IsRemoved() bool { return c.Actions.Delete() && c.DeposedKey == "" }

// LosesData reports whether an apply destroys something that the configuration cannot bring back.
func (c *Instance) LosesData() bool {
	return c.Destroys() && facts.LosesData(c.At.Type(), func(argument string) string {
		if c.Before == nil {
			return ""
		}
		return c.Before.Field(argument).Text
	})
}

// OnlyDestroys reports whether a plan was made with -destroy, which its JSON does not say. Any other plan gives the
// reason for each object that it deletes, except for one that is left over from a replacement.
func (s *Set) OnlyDestroys() bool {
	isOrdinary := func(c *Instance) bool { return c.After != nil || c.Destroys() && c.Reason != "" }
	return s.compared == nil && !slices.ContainsFunc(s.Instances, isOrdinary) &&
		slices.ContainsFunc(s.Instances, (*Instance).IsRemoved)
}

// IsPrevented reports whether a comparison finds that prevent_destroy stops the plan at an instance. That holds while
// its block exists, even if its module instance does not. A plan that was made has no such instance.
func (s *Set) IsPrevented(c *Instance) bool {
	if s.compared == nil || !c.Destroys() {
		return false
	}
	mod := s.After.Deployment.Tree.At(c.At.Module().Block())
	if mod == nil || mod.Config.Resources[c.At.Last().Symbol] == nil {
		return false
	}
	setting := mod.Config.Resources[c.At.Last().Symbol].Argument("lifecycle", "prevent_destroy")
	if setting == nil {
		return false
	}
	text, _ := eval.Text(s.After.Deployment.Root.Of(mod).Argument(setting).Value.Value)
	return text == "true"
}

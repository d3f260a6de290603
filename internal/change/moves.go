package change

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// Moves is what moved blocks can do for the objects that a Set removes.
type Moves struct {
	All []Move
	// Doubts says why an object has no block, although a new one is like it.
	Doubts map[*Instance]moves.Doubt
}

// A Move is some moved blocks, with the objects that they keep and those that they spare creating.
type Move struct {
	*moves.Move

	Removed, Added []*Instance
}

// Moves pairs some removed objects with those that the set creates. All its other objects are taken to stay.
func (s *Set) Moves(removed []*Instance) Moves {
	found := Moves{Doubts: map[*Instance]moves.Doubt{}}
	if len(removed) == 0 {
		return found
	}
	change, instanceOf := s.ofAddresses(removed)
	result := moves.Find(change)
	for _, written := range result.Moves {
		move := Move{Move: written}
		for _, pair := range written.Pairs {
			move.Removed, move.Added = append(move.Removed, instanceOf[pair.Old]), append(move.Added, instanceOf[pair.New])
		}
		if len(move.Removed) > 0 {
			found.All = append(found.All, move)
		}
	}
	for old, doubt := range result.Doubts {
		found.Doubts[instanceOf[old]] = doubt
	}
	return found
}

// Removed returns the instances that are destroyed and not replaced.
func (s *Set) Removed() []*Instance {
	return slices.DeleteFunc(slices.Clone(s.Instances), func(c *Instance) bool { return !c.IsRemoved() })
}

// ofAddresses returns the set as package moves takes it, and the instance that each of its objects stands for.
func (s *Set) ofAddresses(removed []*Instance) (moves.Change, map[*moves.Object]*Instance) {
	var change moves.Change
	instanceOf, isRemovedType := map[*moves.Object]*Instance{}, map[string]bool{}
	for _, c := range removed {
		old := s.oldObject(c.Before)
		change.Destroyed, instanceOf[old], isRemovedType[c.At.Type()] = append(change.Destroyed, old), c, true
	}
	var declared *moves.Inventory
	if s.After.HasConfiguration() {
		change.Root = s.After.Deployment.Root
		declared = moves.InventoryOf(change.Root.Module, nil, "")
	}
	for _, c := range s.Instances {
		if c.Actions.Create() && c.After != nil {
			added := s.newObject(c.After, isRemovedType[c.At.Type()])
			change.Created, instanceOf[added] = append(change.Created, added), c
			continue
		}
		kept := moves.Statement{From: c.At, To: c.At}
		if c.afterBlocks != nil {
			kept.From = c.afterBlocks
		} else if c.MovedFrom != nil && declared != nil {
			kept.From, _ = declared.Destination(c.MovedFrom)
		}
		if change.Kept = append(change.Kept, kept); isRemovedType[c.At.Type()] && c.After != nil && c.Before != nil {
			change.Peers = append(change.Peers, s.oldObject(c.Before))
		}
	}
	return change, instanceOf
}

func (s *Set) oldObject(r *snapshot.Resource) *moves.Object {
	if s.compared != nil {
		return s.compared.oldObject(r)
	}
	return plannedObject(r)
}

// newObject evaluates the block of a plan's object only if that may be paired.
func (s *Set) newObject(r *snapshot.Resource, mayBePaired bool) *moves.Object {
	if s.compared != nil {
		return s.compared.newObject(r)
	}
	object := plannedObject(r)
	if mayBePaired {
		addConfiguration(object, r)
	}
	return object
}

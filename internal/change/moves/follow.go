package moves

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Loss is why an apply destroys instances.
type Loss struct {
	// At is where the instances are after all moves, and By is the last block that moved them, or nil.
	At addrs.Address
	By *Statement
	// Misfit is the block on the way to At whose instances have another kind of key, or nil.
	Misfit *Declaration
	// Declared is set where the block at At exists and has such keys, so that only a value leaves the instance out.
	Declared bool
	// Removal is the removed block that asks for it, or nil.
	Removal *Removal
}

// LossOf follows all instances of a block of the old version through the moves. It returns nil if they are kept or
// forgotten. Where moves name single instances, it takes those to be all that exist.
func (i *Inventory) LossOf(at addrs.Address) *Loss { return i.follow(at, nil, map[string]bool{}) }

// follow takes the moves that have led to the address, as each applies once. Two ways can lead to one address, so
// visited has those that need no second look.
func (i *Inventory) follow(at addrs.Address, way []*Statement, visited map[string]bool) *Loss {
	applying := i.applying(at, way)
	if len(applying) == 0 {
		lost := i.lossAt(at, lastOf(way))
		if lost == nil {
			return nil
		}
		return i.unlessForgotten(lost)
	}
	var lost *Loss
	for _, next := range applying {
		to := next.apply(at)
		if arrival := fmt.Sprint(next.Declared, to); !visited[arrival] {
			visited[arrival] = true
			lost = cmp.Or(lost, i.follow(to, append(slices.Clip(way), next), visited))
		}
	}
	return lost
}

func lastOf(way []*Statement) *Statement {
	if len(way) == 0 {
		return nil
	}
	return way[len(way)-1]
}

// applying returns the blocks that move an address next. One that moves something out of a module comes before one
// that moves the module.
func (i *Inventory) applying(at addrs.Address, way []*Statement) []*Statement {
	var found []*Statement
	for length := len(at); length > 0 && found == nil; length-- {
		for _, next := range i.moves[at[:length].Block()] {
			if next.selects(at) && !slices.Contains(way, next) {
				found = append(found, next)
			}
		}
	}
	return found
}

// Destination follows one instance through the moved blocks. It also returns the last that moved it, or nil.
func (i *Inventory) Destination(at addrs.Address) (addrs.Address, *Statement) {
	var way []*Statement
	for {
		applying := i.applying(at, way)
		if len(applying) == 0 {
			return at, lastOf(way)
		}
		// A block for one instance comes before a block for all.
		next := applying[max(0, slices.IndexFunc(applying, func(s *Statement) bool { return !s.isWhole() }))]
		at, way = next.apply(at), append(way, next)
	}
}

// isWhole reports whether the block has no key at either end. It then moves all instances, which keep their keys.
func (s *Statement) isWhole() bool {
	return s.From.Last().Key.Keying() == "" && s.To.Last().Key.Keying() == ""
}

// selects reports whether the block moves an address that begins with the names of its origin.
func (s *Statement) selects(at addrs.Address) bool {
	for n, written := range s.From {
		if isLast := n == len(s.From)-1; !written.MayBe(at[len(s.in)+n]) && (!s.isWhole() || !isLast) {
			return false
		}
	}
	return true
}

// apply returns where the block moves an address that it selects.
func (s *Statement) apply(at addrs.Address) addrs.Address {
	to, end := at[:len(s.in)].Then(s.To...), len(s.in)+len(s.From)
	if s.isWhole() {
		to[len(to)-1].Key, to[len(to)-1].Every = at[end-1].Key, at[end-1].Every
	}
	return to.Then(at[end:]...)
}

// lossAt returns nil if the configuration can have instances at an address from which no block moves them.
func (i *Inventory) lossAt(at addrs.Address, by *Statement) *Loss {
	for n, step := range at {
		block, exists := i.blocks[at[:n+1].Block()]
		if !exists {
			return &Loss{At: at, By: by}
		}
		if block.At.Last().Key.Keying() != step.Key.Keying() && (by != nil || !i.movesByItself(step, block)) {
			return &Loss{At: at, By: by, Misfit: &block}
		}
		if block.unread {
			return nil
		}
	}
	return nil
}

// movesByItself reports whether the engine moves an instance where count is added or dropped, with no block for that.
// For a module, only OpenTofu does.
func (i *Inventory) movesByItself(step addrs.Step, block Declaration) bool {
	return !block.At.Last().Key.Keyed && !step.Key.Keyed && (!step.IsCall() || i.engine == module.OpenTofu)
}

// Implied returns where the engine puts an instance that no block moves. That is another address where its block has
// gained or lost count, unless a moved block names any instance of it.
func (i *Inventory) Implied(at addrs.Address) addrs.Address {
	at = slices.Clone(at)
	for n, step := range at {
		name := at[:n+1].Block()
		block, exists := i.blocks[name]
		if !exists || !i.movesByItself(step, block) || i.moves[name] != nil || i.arrivals[name] != nil {
			continue
		}
		if isCounted := block.At.Last().Key.Counted; isCounted && !step.Key.Counted {
			at[n].Key = addrs.IndexKey(0)
		} else if !isCounted && step.Key == addrs.IndexKey(0) {
			at[n].Key = addrs.Key{}
		}
	}
	return at
}

// LossOfInstance says why an instance is destroyed, given its Destination, which the configuration lacks. It returns
// nil if the engine forgets it.
func (i *Inventory) LossOfInstance(at addrs.Address, by *Statement) *Loss {
	return i.unlessForgotten(cmp.Or(i.lossAt(at, by), &Loss{At: at, By: by, Declared: true}))
}

func (i *Inventory) unlessForgotten(lost *Loss) *Loss {
	if block, exists := i.blocks[lost.At.Block()]; exists && block.ForgetsInstances() {
		return nil
	}
	for length := range len(lost.At) {
		for _, removed := range i.removals[lost.At[:length+1].Block()] {
			if removed.forgets {
				return nil
			}
			lost.Removal = &removed
		}
	}
	return lost
}

// Undecided returns the unknown value that decides whether a configuration has the instance at a location, or nil.
func Undecided(at eval.Location) *eval.Value {
	step := at.Rest[0]
	switch {
	case at.Block == nil || at.Block.EveryInstance(step.Symbol).Key.Keying() != step.Key.Keying():
		return nil
	case !at.Expansion.Known:
		return at.Expansion.Value
	case at.Instance != nil && len(at.Rest) > 1:
		// The module is not installed.
		return at.Scope.Lookup(step.Symbol)
	}
	return nil
}

// mayDeclare reports whether a module instance may exist that has the block at an address, whatever the block's keys.
func mayDeclare(root *eval.Scope, at addrs.Address) bool {
	found := root.Locate(at)
	return found.Block != nil && len(found.Rest) == 1 || Undecided(found) != nil
}

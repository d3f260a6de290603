package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An inventory is the managed resources and module calls at or below a module, and the blocks that move or remove them.
// Its maps are by address without instance keys.
type inventory struct {
	// engine is empty where either may be used.
	engine module.Engine
	blocks map[string]declaration
	// moves is by where they lead from, and destinations has where they lead to.
	moves        map[string][]*move
	destinations set
	removals     map[string][]removal
}

// A declaration is a resource or a module block.
type declaration struct {
	*module.Block

	at address
	// unread is set for a call whose module is not at hand.
	unread bool
}

// A move is a moved block.
type move struct {
	// in is the module that has the block. from and to are relative to it.
	in, from, to address
	declared     hcl.Range
}

// A removal is a removed block.
type removal struct {
	forgets  bool
	declared hcl.Range
}

// inventoryOf takes the address of the module, with which those of the inventory begin.
func inventoryOf(mod *module.Module, at address, engine module.Engine) *inventory {
	all := &inventory{
		engine: engine, blocks: map[string]declaration{},
		moves: map[string][]*move{}, destinations: set{}, removals: map[string][]removal{},
	}
	all.add(mod, at)
	return all
}

func (i *inventory) add(mod *module.Module, in address) {
	declare := func(name string, block *module.Block, unread bool) address {
		at := in.then(step{name: name, keying: keyingOf(block)})
		i.blocks[at.String()] = declaration{block, at, unread}
		return at
	}
	for symbol, resource := range mod.Config.Resources {
		if symbol.Kind == module.Managed {
			declare(symbol.Name, &resource.Block, false)
		}
	}
	for _, block := range mod.Config.Other {
		from, to := addressIn(block.Arguments["from"]), addressIn(block.Arguments["to"])
		origin := in.then(from...).String()
		if block.Type == "moved" && from != nil && to != nil {
			i.moves[origin] = append(i.moves[origin], &move{in, from, to, block.Range})
			i.destinations[in.then(to...).String()] = true
		} else if block.Type == "removed" && from != nil {
			i.removals[origin] = append(i.removals[origin], removal{i.forgets(block), block.Range})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(mod.Config.Calls)) {
		child := mod.Child(name)
		if at := declare("module."+name, &mod.Config.Calls[name].Block, child == nil); child != nil {
			i.add(child, at)
		}
	}
}

// forgets reports whether a removed block leaves its objects alone. Without a setting, only OpenTofu does.
func (i *inventory) forgets(removed *module.Nested) bool {
	setting := removed.Argument("lifecycle", "destroy")
	if setting == nil {
		return i.engine == module.OpenTofu
	}
	return setting.Literal() == "false"
}

// A loss is why an apply destroys instances.
type loss struct {
	// at is where the instances are after all moves, and by is the last block that moved them, or nil.
	at address
	by *move
	// misfit is the block on the way to at whose instances have other keys. It is nil where a block is missing.
	misfit *declaration
	// removal is the removed block that asks for it, or nil.
	removal *removal
}

// lossOf follows the instances at an address of the old version through the moves. It returns nil if they are kept or
// forgotten. Where moves name single instances, it takes those to be all that exist.
func (i *inventory) lossOf(at address) *loss { return i.follow(at, nil, set{}) }

// follow takes the moves that have led to the address, as each applies once. Two ways can lead to one address, so
// visited has those that need no second look.
func (i *inventory) follow(at address, way []*move, visited set) *loss {
	var lost *loss
	isMoved := false
	// A block that moves a module comes before those that use its new name.
	for length := 1; length <= len(at) && !isMoved; length++ {
		for _, next := range i.moves[at[:length].String()] {
			to, applies := next.apply(at)
			if !applies || slices.Contains(way, next) {
				continue
			}
			isMoved = true
			if arrival := fmt.Sprint(next.declared, []step(to)); !visited[arrival] {
				visited[arrival] = true
				lost = cmp.Or(lost, i.follow(to, append(slices.Clip(way), next), visited))
			}
		}
	}
	if isMoved {
		return lost
	}
	var by *move
	if len(way) > 0 {
		by = way[len(way)-1]
	}
	if lost = i.lossAt(at, by); lost == nil {
		return nil
	}
	for length := range len(at) {
		for _, removed := range i.removals[at[:length+1].String()] {
			if removed.forgets {
				return nil
			}
			lost.removal = &removed
		}
	}
	return lost
}

// apply returns where the block moves an address that begins with the names of its origin.
func (m *move) apply(at address) (to address, applies bool) {
	// Without a key at either end, a block moves all instances, and they keep their keys.
	isWhole := m.from.last().keying == "" && m.to.last().keying == ""
	end := len(m.in) + len(m.from)
	for n, written := range m.from {
		if isLast := n == len(m.from)-1; !written.mayBe(at[len(m.in)+n]) && (!isWhole || !isLast) {
			return nil, false
		}
	}
	to = at[:len(m.in)].then(m.to...)
	if isWhole {
		to[len(to)-1].keying, to[len(to)-1].key = at[end-1].keying, at[end-1].key
	}
	return to.then(at[end:]...), true
}

// lossAt returns nil if the configuration can have instances at an address from which no block moves them.
func (i *inventory) lossAt(at address, by *move) *loss {
	for n, step := range at {
		block, exists := i.blocks[at[:n+1].String()]
		if !exists {
			return &loss{at: at, by: by}
		}
		// The engines move an instance by themselves where count is added or dropped, if it has not moved otherwise.
		// For a module, only OpenTofu does.
		keying := block.at.last().keying
		isImplied := by == nil && keying != byForEach && step.keying != byForEach &&
			(!step.isCall() || i.engine == module.OpenTofu)
		if keying != step.keying && !isImplied {
			return &loss{at: at, by: by, misfit: &block}
		}
		if block.unread {
			return nil
		}
	}
	return nil
}

// isMovedTo reports whether a moved block leads to an address, or to a module that contains it.
func (i *inventory) isMovedTo(at address) bool {
	for length := range len(at) {
		if i.destinations[at[:length+1].String()] {
			return true
		}
	}
	return false
}

// reached returns all addresses through which the moves can lead what is at the given ones, whatever the keys.
func (i *inventory) reached(origins []address) set {
	found := set{}
	var visit func(at address, followed map[*move]bool)
	visit = func(at address, followed map[*move]bool) {
		found[at.String()] = true
		for length := 1; length <= len(at); length++ {
			for _, next := range i.moves[at[:length].String()] {
				if !followed[next] {
					followed[next] = true
					visit(slices.Concat(next.in, next.to, at[length:]), followed)
				}
			}
		}
	}
	for _, at := range origins {
		visit(at, map[*move]bool{})
	}
	return found
}

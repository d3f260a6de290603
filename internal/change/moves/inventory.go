package moves

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An Inventory is the managed resources and module calls at or below a module, and the blocks that move or remove them.
// Its maps are by address without instance keys.
type Inventory struct {
	// engine is empty where either may be used.
	engine module.Engine
	blocks map[string]Declaration
	// moves is by where they lead from, and arrivals by where they lead to.
	moves, arrivals map[string][]*Statement
	removals        map[string][]Removal
}

// A Declaration is a resource or a module block.
type Declaration struct {
	*module.Block

	At addrs.Address
	// unread is set for a call whose module is not at hand.
	unread bool
}

// A Statement is a moved block.
type Statement struct {
	// From and To are relative to the module that has the block, which is in.
	in, From, To addrs.Address
	Declared     hcl.Range
}

// A Removal is a removed block.
type Removal struct {
	forgets  bool
	Declared hcl.Range
}

// InventoryOf takes the address of the module, with which those of the inventory begin. The engine can be empty.
func InventoryOf(mod *module.Module, at addrs.Address, engine module.Engine) *Inventory {
	all := &Inventory{
		engine: engine, blocks: map[string]Declaration{},
		moves: map[string][]*Statement{}, arrivals: map[string][]*Statement{}, removals: map[string][]Removal{},
	}
	all.add(mod, at)
	return all
}

func (i *Inventory) add(mod *module.Module, in addrs.Address) {
	declare := func(symbol addrs.Symbol, block *module.Block, unread bool) addrs.Address {
		at := in.Then(block.EveryInstance(symbol))
		i.blocks[at.Block()] = Declaration{block, at, unread}
		return at
	}
	for symbol, resource := range mod.Config.Resources {
		if symbol.Kind == addrs.Managed {
			declare(symbol, &resource.Block, false)
		}
	}
	for _, block := range mod.Config.Other {
		from, to := addressIn(block.Arguments["from"]), addressIn(block.Arguments["to"])
		origin := in.Then(from...).Block()
		if block.Type == "moved" && from != nil && to != nil {
			statement, destination := &Statement{in, from, to, block.Range}, in.Then(to...).Block()
			i.moves[origin] = append(i.moves[origin], statement)
			i.arrivals[destination] = append(i.arrivals[destination], statement)
		} else if block.Type == "removed" && from != nil {
			i.removals[origin] = append(i.removals[origin], Removal{i.forgets(block), block.Range})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(mod.Config.Calls)) {
		child := mod.Child(name)
		if at := declare(mod.Config.Calls[name].Symbol(), &mod.Config.Calls[name].Block, child == nil); child != nil {
			i.add(child, at)
		}
	}
}

// forgets reports whether a removed block leaves its objects alone. Without a setting, only OpenTofu does.
func (i *Inventory) forgets(removed *module.Nested) bool {
	setting := removed.Argument("lifecycle", "destroy")
	if setting == nil {
		return i.engine == module.OpenTofu
	}
	return setting.Literal() == "false"
}

// OriginsSince returns where the moved blocks lead from that an earlier inventory lacks.
func (i *Inventory) OriginsSince(earlier *Inventory) (origins []addrs.Address) {
	for _, origin := range slices.Sorted(maps.Keys(i.moves)) {
		for _, block := range i.moves[origin] {
			isSame := func(old *Statement) bool { return slices.Equal(old.From, block.From) && slices.Equal(old.To, block.To) }
			if !slices.ContainsFunc(earlier.moves[origin], isSame) {
				origins = append(origins, block.in.Then(block.From...))
			}
		}
	}
	return origins
}

// Leaves returns the resources, and the calls whose resources are not known, sorted by address.
func (i *Inventory) Leaves() []Declaration {
	var found []Declaration
	for _, name := range slices.Sorted(maps.Keys(i.blocks)) {
		if block := i.blocks[name]; block.unread || !block.At.Last().IsCall() {
			found = append(found, block)
		}
	}
	return found
}

// MayDeclare reports whether the configuration has the block at an address, or lacks the module that would tell.
func (i *Inventory) MayDeclare(at addrs.Address) bool {
	_, isDeclared := i.blocks[at.Block()]
	for length := 1; length < len(at) && !isDeclared; length++ {
		isDeclared = i.blocks[at[:length].Block()].unread
	}
	return isDeclared
}

// IsMovedTo reports whether a moved block leads to an address, or to a module that contains it.
func (i *Inventory) IsMovedTo(at addrs.Address) bool {
	for length := range len(at) {
		if i.arrivals[at[:length+1].Block()] != nil {
			return true
		}
	}
	return false
}

// Reached returns the blocks through which the moves can lead what is at the given addresses, whatever the keys.
func (i *Inventory) Reached(origins []addrs.Address) map[string]bool {
	found := map[string]bool{}
	var visit func(at addrs.Address, followed map[*Statement]bool)
	visit = func(at addrs.Address, followed map[*Statement]bool) {
		found[at.Block()] = true
		for length := 1; length <= len(at); length++ {
			for _, next := range i.moves[at[:length].Block()] {
				if !followed[next] {
					followed[next] = true
					visit(slices.Concat(next.in, next.To, at[length:]), followed)
				}
			}
		}
	}
	for _, at := range origins {
		visit(at, map[*Statement]bool{})
	}
	return found
}

// addressIn returns the address that an argument of a moved or removed block names, or nil if the engines refuse it.
func addressIn(argument *module.Argument) addrs.Address {
	if argument == nil {
		return nil
	}
	traversal, _ := hcl.AbsTraversalForExpr(argument.Expr)
	address, _ := addrs.CutTraversal(traversal)
	return address
}

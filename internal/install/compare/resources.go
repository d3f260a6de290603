package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An inventory is the managed resources and module calls at or below a module, by address without instance keys.
type inventory struct {
	blocks map[string]*module.Block
	// unread has the calls whose modules are not at hand.
	unread set
	moves  []move
}

// A move is a moved block, or a removed block, which has no destination.
type move struct{ from, to string }

func inventoryOf(mod *module.Module) *inventory {
	all := &inventory{blocks: map[string]*module.Block{}, unread: set{}}
	all.add(mod, "")
	return all
}

func (i *inventory) add(mod *module.Module, prefix string) {
	for symbol, resource := range mod.Config.Resources {
		if symbol.Kind == module.Managed {
			i.blocks[prefix+symbol.Name] = &resource.Block
		}
	}
	i.addMoves(mod, prefix)
	for _, name := range slices.Sorted(maps.Keys(mod.Config.Calls)) {
		address := prefix + "module." + name
		i.blocks[address] = &mod.Config.Calls[name].Block
		if child := mod.Child(name); child != nil {
			i.add(child, address+".")
		} else {
			i.unread[address] = true
		}
	}
}

func (i *inventory) addMoves(mod *module.Module, prefix string) {
	for _, block := range mod.Config.Other {
		switch from, to := block.Arguments["from"], block.Arguments["to"]; {
		case from == nil:
		case block.Type == "removed":
			i.moves = append(i.moves, move{from: prefix + addressIn(from)})
		case to != nil:
			i.moves = append(i.moves, move{prefix + addressIn(from), prefix + addressIn(to)})
		}
	}
}

// addressIn returns the address that an argument names, without instance keys.
func addressIn(argument *module.Argument) string {
	traversal, _ := hcl.AbsTraversalForExpr(argument.Expr) // The engine reports a bad one.
	var names []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return strings.Join(names, ".")
}

// accountsFor reports whether the address still exists, is moved to one that does, or is removed on purpose.
func (i *inventory) accountsFor(address string, followed map[move]bool) bool {
	if i.blocks[address] != nil {
		return true
	}
	for call := range i.unread {
		if strings.HasPrefix(address, call+".") {
			return true
		}
	}
	for _, next := range i.moves {
		if rest, applies := strings.CutPrefix(address+".", next.from+"."); applies && !followed[next] {
			followed[next] = true
			if next.to == "" || i.accountsFor(strings.TrimSuffix(next.to+"."+rest, "."), followed) {
				return true
			}
		}
	}
	return false
}

func (p *pair) compareResources() {
	before, after := inventoryOf(p.before), inventoryOf(p.after)
	// A caller can move or remove a module's resources too.
	prefix := strings.TrimPrefix(p.after.Address+".", ".")
	whole := &inventory{blocks: map[string]*module.Block{}, unread: set{}}
	top := p.after
	for top.Parent != nil {
		top = top.Parent
	}
	whole.add(top, "")

	var gone []string
	for _, address := range slices.Sorted(maps.Keys(before.blocks)) {
		isMoved := slices.ContainsFunc(whole.moves, func(m move) bool { return m.from == prefix+address })
		switch kept := after.blocks[address]; {
		case kept != nil && !isMoved:
			p.compareKeys(address, before.blocks[address], kept)
		case isCall(address) && !before.unread[address]:
			// Its resources are reported one by one.
		case !whole.accountsFor(prefix+address, map[move]bool{}):
			gone = append(gone, address)
		}
	}

	// What is moved to its address has a predecessor already.
	added := slices.DeleteFunc(onlyIn(after.blocks, before.blocks), func(address string) bool {
		return slices.ContainsFunc(after.moves, func(m move) bool {
			rest, applies := strings.CutPrefix(address+".", m.to+".")
			return applies && before.blocks[strings.TrimSuffix(m.from+"."+rest, ".")] != nil
		})
	})
	for _, address := range gone {
		found := finding{
			code: CodeResourceRemoved, subject: address, declared: before.blocks[address].Range, breaking: true, use: everyCaller,
			summary: address + " was removed",
			detail:  "No moved or removed block names it. If it exists, the next apply destroys it.",
		}
		if successor := successorOf(address, gone, added); successor != "" {
			found.summary += ", likely renamed to " + successor
			found.detail += fmt.Sprintf(" To keep it, move it from %s to %s, with a moved block or with state mv.",
				prefix+address, prefix+successor)
		}
		p.add(found)
	}
}

// compareKeys finds a block whose instances get other addresses. The engines move one by themselves only where
// count is added or dropped.
func (p *pair) compareKeys(address string, before, after *module.Block) {
	if had, has := before.Arguments["for_each"] != nil, after.Arguments["for_each"] != nil; had != has {
		how := map[bool]string{true: "now has", false: "no longer has"}[has]
		p.add(finding{
			code: CodeResourceRemoved, subject: address, declared: after.Range, breaking: true, use: everyCaller,
			summary: fmt.Sprintf("%s %s for_each", address, how),
			detail: "Its instances get other addresses, and no moved block names it. " +
				"The next apply destroys those that exist, and creates new ones.",
		})
	}
}

func isCall(address string) bool { return typeOf(address) == "module" }

// typeOf returns a resource's type, or "module".
func typeOf(address string) string {
	parts := strings.Split(address, ".")
	return parts[len(parts)-2]
}

// successorOf returns the one added resource of the type, or else the one with a similar name.
func successorOf(address string, gone, added []string) string {
	ofOtherType := func(other string) bool { return typeOf(other) != typeOf(address) }
	gone, added = slices.DeleteFunc(slices.Clone(gone), ofOtherType), slices.DeleteFunc(slices.Clone(added), ofOtherType)
	if len(gone) == 1 && len(added) == 1 {
		return added[0]
	}
	nameOf := func(address string) set { return wordsOf(address[strings.LastIndex(address, ".")+1:]) }
	added = slices.DeleteFunc(added, func(other string) bool { return nameOf(address).overlap(nameOf(other)) < 0.5 })
	if len(added) == 1 {
		return added[0]
	}
	return ""
}

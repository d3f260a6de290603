package compare

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// compareResources finds what the engine destroys. If that is empty, it finds what either engine does.
func (p *pair) compareResources(engine module.Engine) {
	// A caller can move or remove a module's resources too, so all addresses are from the root.
	own := p.after.EveryInstance()
	whole, old := moves.InventoryOf(p.after.Root(), nil, engine), moves.InventoryOf(p.before, own, engine).Leaves()

	losses, rekeyed := map[string]*moves.Loss{}, set{}
	var origins []addrs.Address
	var gone, added []moves.Declaration
	for _, block := range old {
		lost := whole.LossOf(block.At)
		losses[block.At.Block()], origins = lost, append(origins, block.At)
		if lost != nil && lost.By == nil && lost.Misfit == nil && lost.Removal == nil {
			gone = append(gone, block)
		}
	}
	// What is moved to its address has a predecessor already.
	taken := whole.Reached(origins)
	for _, block := range moves.InventoryOf(p.after, own, engine).Leaves() {
		if !taken[block.At.Block()] {
			added = append(added, block)
		}
	}
	successors := successorsOf(gone, added)

	for _, block := range old {
		at := block.At
		lost, name := losses[at.Block()], at[len(own):].Block()
		if lost == nil {
			p.compareResourceType(whole, block, name)
			continue
		}
		found := finding{
			code: CodeResourceRemoved, subject: name, block: at.Block(), declared: block.Range, breaking: true,
			use: everyCaller, summary: name + " was removed",
			detail: whyDestroyed(lost, engine) + " If it exists, the next apply destroys it.",
		}
		if successor, isLikely := successors[at.Block()]; isLikely {
			found.summary += ", likely renamed to " + successor.At[len(own):].Block()
			if movesWithoutKeys(at, successor.At) && !whole.IsMovedTo(successor.At) {
				found.detail += adviseMove(block, successor)
			}
		}
		if misfit := lost.Misfit; misfit != nil && lost.By == nil {
			// A module block with other keys is one change, however many resources it has.
			if found.block = misfit.At.Block(); rekeyed[found.block] {
				continue
			}
			rekeyed[found.block] = true
			found.subject, found.declared = misfit.At[len(own):].Block(), misfit.Range
			found.summary = found.subject + " " + keyingChange(at[len(misfit.At)-1].Key.Keying(), misfit.At.Last().Key.Keying())
		} else if misfit != nil {
			found.summary = name + " is moved to an address that does not exist"
		}
		p.add(found)
	}
}

// compareResourceType warns if the moved blocks lead a resource that is kept to one of another type.
func (p *pair) compareResourceType(whole *moves.Inventory, block moves.Declaration, name string) {
	to, by := whole.Destination(block.At)
	if by == nil || to.Last().IsCall() || to.Type() == block.At.Type() {
		return
	}
	p.add(finding{
		code: CodeResourceRetyped, subject: name, declared: by.Declared, use: everyCaller,
		summary: fmt.Sprintf("%s is moved to a resource of another type, %s", name, to.Type()),
		detail: "Only the provider of the new type can allow that. If it does not, the plan fails wherever the " +
			"resource exists. Look for this pair of types in its documentation, and plan before you merge.",
	})
}

// whyDestroyed names the block that leads to a loss, or says that there is none.
func whyDestroyed(l *moves.Loss, engine module.Engine) string {
	// The new version may be in a folder that is gone when the report is read.
	place := func(at hcl.Range) string {
		at.Filename = path.Base(at.Filename)
		return diag.Place(at)
	}
	switch {
	case l.Removal != nil && engine == "":
		return fmt.Sprintf("The removed block in %s does not set destroy = false. "+
			"Only OpenTofu forgets it where the block has no lifecycle.", place(l.Removal.Declared))
	case l.Removal != nil:
		return fmt.Sprintf("The removed block in %s does not set destroy = false.", place(l.Removal.Declared))
	case l.By != nil && l.Misfit != nil:
		return fmt.Sprintf("The moved block in %s leads to %s, but %s has %s, so its instances have other keys.",
			place(l.By.Declared), l.At, l.Misfit.At, cmp.Or(l.Misfit.At.Last().Key.Keying(), "neither count nor for_each"))
	case l.By != nil:
		return fmt.Sprintf("The moved block in %s leads to %s, which the new version lacks.",
			place(l.By.Declared), l.At)
	case l.Misfit != nil:
		return "Its instances get other addresses, and no moved block names them."
	default:
		return "No moved or removed block names it."
	}
}

func keyingChange(before, after string) string {
	if after == "" || before == "for_each" {
		return "no longer has " + before
	}
	return "now has " + after
}

// adviseMove continues a detail. Without a caller the keys and the names are not known, but their code can show a risk.
func adviseMove(from, to moves.Declaration) string {
	isRewritten := func(name string) bool {
		was, is := from.Arguments[name], to.Arguments[name]
		return was != is && (was == nil || is == nil || was.Code() != is.Code())
	}
	advice := fmt.Sprintf(" If it is the same thing, move it from %s to %s, with a moved block or with state mv.", from.At, to.At)
	if keying := from.At.Last().Key.Keying(); keying != "" {
		advice += " That keeps only the instances whose keys match."
		if isRewritten(keying) {
			advice += " Its " + keying + " is written differently now, so move each instance whose key changes by itself."
		}
	}
	if names := facts.NameArguments(from.At.Type()); slices.ContainsFunc(names, isRewritten) {
		advice += " Its " + names[slices.IndexFunc(names, isRewritten)] + " is written differently now. " + noMoveKeepsANewName
	}
	return advice
}

const noMoveKeepsANewName = "No move saves an object whose name changes, unless its provider can rename it."

// movesWithoutKeys reports whether a move that names no instance takes all of them from one address to another.
func movesWithoutKeys(from, to addrs.Address) bool {
	isKeyed := func(call addrs.Step) bool { return call.Key.Keying() != "" }
	return from.Last().Key.Keying() == to.Last().Key.Keying() &&
		!slices.ContainsFunc(from[:len(from)-1], isKeyed) && !slices.ContainsFunc(to[:len(to)-1], isKeyed)
}

// successorsOf returns the likely new block of some of the resources that are gone: the one added resource of the
// type, or else the one with a similar name. No two have the same.
func successorsOf(gone, added []moves.Declaration) map[string]moves.Declaration {
	byType := func(all []moves.Declaration) map[string][]moves.Declaration {
		grouped := map[string][]moves.Declaration{}
		for _, block := range all {
			grouped[block.At.Type()] = append(grouped[block.At.Type()], block)
		}
		return grouped
	}
	traitsOf := func(all []moves.Declaration) []traits {
		var names []string
		for _, block := range all {
			_, name, _ := strings.Cut(block.At.Last().Name, ".")
			names = append(names, name)
		}
		return namesOnly(names)
	}

	successors, addedByType := map[string]moves.Declaration{}, byType(added)
	for kind, gone := range byType(gone) {
		added := addedByType[kind]
		if len(gone) == 1 && len(added) == 1 {
			successors[gone[0].At.Block()] = added[0]
			continue
		}
		matches := findMatches(traitsOf(gone), traitsOf(added))
		choices, claims := map[int]int{}, map[int]int{}
		for _, m := range matches {
			choices[m.from]++
			claims[m.to]++
		}
		for _, m := range matches {
			if choices[m.from] == 1 && claims[m.to] == 1 {
				successors[gone[m.from].At.Block()] = added[m.to]
			}
		}
	}
	return successors
}

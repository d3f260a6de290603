package compare

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// compareResources finds what the engine destroys. If that is empty, it finds what either engine does.
func (p *pair) compareResources(engine module.Engine) {
	// A caller can move or remove a module's resources too, so all addresses are from the root.
	own, top := addressOf(p.after), p.after
	for top.Parent != nil {
		top = top.Parent
	}
	before, whole := inventoryOf(p.before, own, engine), inventoryOf(top, nil, engine)
	old, current := before.leaves(), inventoryOf(p.after, own, engine).leaves()

	losses, rekeyed := map[string]*loss{}, set{}
	var gone []address
	for _, at := range old {
		lost := whole.lossOf(at)
		if losses[at.String()] = lost; lost != nil && lost.by == nil && lost.misfit == nil && lost.removal == nil {
			gone = append(gone, at)
		}
	}
	// What is moved to its address has a predecessor already.
	taken := whole.reached(old)
	successors := successorsOf(gone, slices.DeleteFunc(current, func(at address) bool { return taken[at.String()] }))

	for _, at := range old {
		lost, name := losses[at.String()], at[len(own):].String()
		if lost == nil {
			continue
		}
		found := finding{
			code: CodeResourceRemoved, subject: name, declared: before.blocks[at.String()].Range, breaking: true,
			use: everyCaller, summary: name + " was removed", detail: lost.explain(engine),
		}
		if successor := successors[at.String()]; successor != nil {
			found.summary += ", likely renamed to " + successor[len(own):].String()
			if movesWithoutKeys(at, successor) && !whole.isMovedTo(successor) {
				found.detail += fmt.Sprintf(" To keep it, move it from %s to %s, with a moved block or with state mv.",
					at, successor)
			}
		}
		if misfit := lost.misfit; misfit != nil && lost.by == nil {
			// A module block with other keys is one change, however many resources it has.
			if rekeyed[misfit.at.String()] {
				continue
			}
			rekeyed[misfit.at.String()] = true
			found.subject, found.declared = misfit.at[len(own):].String(), misfit.Range
			found.summary = found.subject + " " + keyingChange(at[len(misfit.at)-1].keying, misfit.at.last().keying)
		} else if misfit != nil {
			found.summary = name + " is moved to an address that does not exist"
		}
		p.add(found)
	}
}

// leaves returns the sorted addresses of the resources, and of the calls whose resources are not known.
func (i *inventory) leaves() []address {
	var found []address
	for _, name := range slices.Sorted(maps.Keys(i.blocks)) {
		if block := i.blocks[name]; block.unread || !block.at.last().isCall() {
			found = append(found, block.at)
		}
	}
	return found
}

func (l *loss) explain(engine module.Engine) string {
	const effect = "If it exists, the next apply destroys it."
	// The new version may be in a folder that is gone when the report is read.
	place := func(at hcl.Range) string {
		at.Filename = path.Base(at.Filename)
		return diag.Place(at)
	}
	switch {
	case l.removal != nil && engine == "":
		return fmt.Sprintf("The removed block in %s does not set destroy = false. %s "+
			"Only OpenTofu forgets it where the block has no lifecycle.", place(l.removal.declared), effect)
	case l.removal != nil:
		return fmt.Sprintf("The removed block in %s does not set destroy = false. %s", place(l.removal.declared), effect)
	case l.by != nil && l.misfit != nil:
		has := "neither count nor for_each"
		if keying := l.misfit.at.last().keying; keying != "" {
			has = string(keying)
		}
		return fmt.Sprintf("The moved block in %s leads to %s, but %s has %s, so its instances have other keys. %s",
			place(l.by.declared), l.at, l.misfit.at, has, effect)
	case l.by != nil:
		return fmt.Sprintf("The moved block in %s leads to %s, which is not declared. %s", place(l.by.declared), l.at, effect)
	case l.misfit != nil:
		return "Its instances get other addresses, and no moved block names them. " +
			"The next apply destroys those that exist, and creates new ones."
	default:
		return "No moved or removed block names it. " + effect
	}
}

func keyingChange(before, after keying) string {
	if after == "" || before == byForEach {
		return "no longer has " + string(before)
	}
	return "now has " + string(after)
}

// movesWithoutKeys reports whether a move that names no instance takes all of them from one address to another.
func movesWithoutKeys(from, to address) bool {
	isKeyed := func(call step) bool { return call.keying != "" }
	return from.last().keying == to.last().keying &&
		!slices.ContainsFunc(from[:len(from)-1], isKeyed) && !slices.ContainsFunc(to[:len(to)-1], isKeyed)
}

// successorsOf returns the likely new address of some of the resources that are gone: the one added resource of the
// type, or else the one with a similar name. No two have the same.
func successorsOf(gone, added []address) map[string]address {
	byType := func(all []address) map[string][]address {
		grouped := map[string][]address{}
		for _, at := range all {
			kind, _, _ := strings.Cut(at.last().name, ".")
			grouped[kind] = append(grouped[kind], at)
		}
		return grouped
	}
	traitsOf := func(all []address) []traits {
		var names []string
		for _, at := range all {
			_, name, _ := strings.Cut(at.last().name, ".")
			names = append(names, name)
		}
		return namesOnly(names)
	}

	successors, addedByType := map[string]address{}, byType(added)
	for kind, gone := range byType(gone) {
		added := addedByType[kind]
		if len(gone) == 1 && len(added) == 1 {
			successors[gone[0].String()] = added[0]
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
				successors[gone[m.from].String()] = added[m.to]
			}
		}
	}
	return successors
}

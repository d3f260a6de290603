package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// A lostGroup is the instances that one finding is about: those of one move, or else those of one block.
type lostGroup struct {
	instances []lostInstance
	move      *moves.Move
	doubt     string
}

func (t *transition) reportLost() {
	if len(t.lost) == 0 {
		return
	}
	change := moves.Change{Kept: t.kept, Root: t.root}
	isAdded := set{}
	for _, one := range t.added {
		isAdded[one.at.String()] = true
	}
	for _, one := range t.added {
		change.Created = append(change.Created, t.newObject(one, isAdded))
	}
	isLost := set{}
	for _, one := range t.lost {
		change.Destroyed, isLost[one.at.Type()] = append(change.Destroyed, t.oldObject(one.instance)), true
	}
	for _, both := range t.surviving {
		if isLost[both[0].at.Type()] {
			change.Peers = append(change.Peers, t.oldObject(both[0]))
		}
	}
	result := moves.Find(change)

	var groups []*lostGroup
	groupOf, byBlock := map[*moves.Object]*lostGroup{}, map[string]*lostGroup{}
	for _, move := range result.Moves {
		groups = append(groups, &lostGroup{move: move})
		for _, pair := range move.Pairs {
			groupOf[pair.Old] = groups[len(groups)-1]
		}
	}
	for i, one := range t.lost {
		group := cmp.Or(groupOf[change.Destroyed[i]], byBlock[one.at.Block()])
		if group == nil {
			group = &lostGroup{}
			groups, byBlock[one.at.Block()] = append(groups, group), group
		}
		group.instances = append(group.instances, one)
		group.doubt = cmp.Or(group.doubt, result.Doubts[change.Destroyed[i]].Text)
	}
	for _, group := range groups {
		if len(group.instances) > 0 {
			found, owner := t.describe(group)
			owner.changes = append(owner.changes, found)
		}
	}
	t.report.destroyed = len(t.lost)
}

func (t *transition) describe(group *lostGroup) (change, *section) {
	first := group.instances[0]
	owner := cmp.Or(t.report.sectionOf(first.at.Block()), &t.report.sections[0])
	addresses := make([]string, len(group.instances))
	for i, one := range group.instances {
		addresses[i] = one.at.String()
	}
	found := diag.Warningf(CodeInstanceRemoved, "%s will be destroyed", addresses[0])
	var list, remedy string
	if len(addresses) > 1 {
		others := diag.Count(len(addresses)-1, "other instance")
		found.Summary = fmt.Sprintf("%s and %s will be destroyed", addresses[0], others)
		list = listing(addresses)
	}
	reason := t.whyLost(first, owner)
	fits := len(owner.upgrade.After.UnknownArguments()) == 0
	if !fits {
		reason += " Once the module block is rewritten for the new version, run guard moved on a plan."
	}
	if group.move != nil && group.move.IsUnconfirmed {
		remedy = group.move.Question()
	} else if group.move != nil {
		remedy = fmt.Sprintf("The new version has the same as %s", group.move.To)
		if fits || !slices.ContainsFunc(group.move.Pairs, gainsKey) {
			remedy += ". To keep what exists, add this to the root module:"
			found.Fix = strings.TrimSpace(group.move.Text())
		} else {
			remedy += ", under keys that can change when you rewrite the module block."
		}
	}
	found.Detail = paragraphs(list, reason, cmp.Or(remedy, group.doubt))
	found = owner.place(found).About(first.at.Block())
	return change{Diagnostic: found, breaking: true, touches: true}, owner
}

// gainsKey reports whether the new address has a key of a for_each that the old one lacks.
func gainsKey(pair moves.Pair) bool {
	return slices.ContainsFunc(pair.New.Address, func(added addrs.Step) bool {
		hasKey := func(old addrs.Step) bool { return old.Key == added.Key }
		return added.Key.Keyed && !slices.ContainsFunc(pair.Old.Address, hasKey)
	})
}

// whyLost repeats what the comparison of the blocks has found, as text folds that.
func (t *transition) whyLost(one lostInstance, owner *section) string {
	for _, c := range owner.changes {
		if c.Code == CodeResourceRemoved && addrs.IsWithin(one.at.Block(), c.block) {
			return owner.withoutAddress(c.Summary) + ". " + whyDestroyed(one.loss, t.engine)
		}
	}
	if one.loss.By != nil || one.loss.Removal != nil {
		return whyDestroyed(one.loss, t.engine)
	}
	return "Its block is still there, but no longer has this instance, and no moved block names it."
}

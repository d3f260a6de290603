package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
)

// A lostGroup is the instances that one finding is about: those of one move, or else those of one block.
type lostGroup struct {
	instances []*change.Instance
	move      *moves.Move
	doubt     string
}

func (t *transition) reportLost() {
	var groups []*lostGroup
	found := t.Moves(t.lost)
	groupOf, byBlock := map[*change.Instance]*lostGroup{}, map[string]*lostGroup{}
	for _, move := range found.All {
		groups = append(groups, &lostGroup{move: move.Move})
		for _, one := range move.Removed {
			groupOf[one] = groups[len(groups)-1]
		}
	}
	for _, one := range t.lost {
		group := cmp.Or(groupOf[one], byBlock[one.Before.At.Block()])
		if group == nil {
			group = &lostGroup{}
			groups, byBlock[one.Before.At.Block()] = append(groups, group), group
		}
		group.instances, group.doubt = append(group.instances, one), cmp.Or(group.doubt, found.Doubts[one].Text)
	}
	for _, group := range groups {
		block := group.instances[0].Before.At.Block()
		t.report.add(t.describe(group), block, block)
	}
	t.report.destroyed = len(t.lost)
}

func (t *transition) describe(group *lostGroup) entry {
	first := group.instances[0]
	owner := t.report.ownerOf(first.Before.At.Block())
	subject, list := describeInstances(group.instances, func(one *change.Instance) string { return one.Before.At.String() })
	found, remedy := diag.Warningf(CodeInstanceRemoved, "%s will be destroyed", subject), ""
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
	if group.move == nil {
		remedy = strings.TrimSpace(group.doubt + " " + t.describeNewNames(first))
	}
	found.Detail = diag.Paragraphs(list, reason, remedy)
	// The instances differ from call to call, and any remedy but a fix is about particular ones.
	cause := first.Before.At.Block() + reason + remedy
	if found.Fix != "" {
		cause = first.Before.At.Block() + reason
	}
	return entry{Diagnostic: found, breaking: true, touches: true, cause: cause}
}

// describeNewNames says so if the instances that take the place of a lost one have other names. Their keys are then not
// all that is wrong, and a moved block would only turn the loss into a replacement.
func (t *transition) describeNewNames(lost *change.Instance) string {
	added := slices.DeleteFunc(slices.Clone(t.Instances), func(one *change.Instance) bool {
		return one.Before != nil || one.At.Type() != lost.At.Type() || lost.Loss.Declared && one.At.Block() != lost.At.Block() ||
			!addrs.IsWithin(one.At.Block(), lost.At.Module().Block())
	})
	for _, argument := range facts.NameArguments(lost.At.Type()) {
		name := lost.Before.Field(argument).Text
		mayHaveIt := func(one *change.Instance) bool { return cmp.Or(one.After.Field(argument).Text, name) == name }
		if name != "" && len(added) > 0 && !slices.ContainsFunc(added, mayHaveIt) {
			return fmt.Sprintf("The new instances of %s have another %s too. %s", added[0].At.Block(), argument, noMoveKeepsANewName)
		}
	}
	return ""
}

// gainsKey reports whether the new address has a key of a for_each that the old one lacks.
func gainsKey(pair moves.Pair) bool {
	return slices.ContainsFunc(pair.New.Address, func(added addrs.Step) bool {
		return added.Key.Keyed && !pair.Old.Address.HasKey(added.Key)
	})
}

// whyLost repeats what the comparison of the blocks has found, as text folds that.
func (t *transition) whyLost(one *change.Instance, owner *section) string {
	for _, c := range owner.changes {
		if c.Code == CodeResourceRemoved && addrs.IsWithin(one.Before.At.Block(), c.block) {
			return owner.withoutAddress(c.Summary) + ". " + whyDestroyed(one.Loss, t.engine)
		}
	}
	if one.Loss.By != nil || one.Loss.Removal != nil {
		return whyDestroyed(one.Loss, t.engine)
	}
	return "Its block is still there, but no longer has this instance, and no moved block names it."
}

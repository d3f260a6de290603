package plan

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
)

// findShifts finds the counted blocks whose objects change places, as when an element joins a list at its head.
func (a *auditor) findShifts(changes []*objectChange) []*relocation {
	var blocks []string
	byBlock := map[string][]*objectChange{}
	for _, c := range changes {
		isCounted := slices.ContainsFunc(c.at, func(step addrs.Step) bool { return step.Key.Counted })
		if isCounted && c.DeposedKey == "" && !c.Change.Actions.NoOp() {
			block := c.at.Block()
			if byBlock[block] = append(byBlock[block], c); len(byBlock[block]) == 2 {
				blocks = append(blocks, block)
			}
		}
	}
	var found []*relocation
	for _, block := range blocks {
		changesInPlace := func(c *objectChange) bool { return c.Change.Before != nil && c.after != nil }
		if !slices.ContainsFunc(byBlock[block], changesInPlace) {
			continue
		}
		if shift := a.shiftAmong(byBlock[block]); shift != nil {
			found = append(found, shift)
		}
	}
	return found
}

func (a *auditor) shiftAmong(changes []*objectChange) *relocation {
	var before, after []*moves.Object
	changeOf := map[*moves.Object]*objectChange{}
	for _, c := range changes {
		if c.Change.Before != nil {
			before = append(before, a.oldObject(c))
			changeOf[before[len(before)-1]] = c
		}
		if c.after == nil {
			continue
		}
		// An update keeps what the provider decided, such as the ID, and that says nothing of what is meant.
		added := a.newObject(c)
		for path := range added.Values {
			if argument := moves.ArgumentOf(path); c.Change.Actions.Update() && !c.after.sets(argument) {
				delete(added.Values, path)
				added.Unknown = append(added.Unknown, argument)
			}
		}
		after = append(after, added)
	}
	shifted := moves.Shifts(before, after)
	if len(shifted) == 0 {
		return nil
	}
	shift := &relocation{to: shifted[0].New.Address}
	for _, pair := range shifted {
		shift.changes = append(shift.changes, changeOf[pair.Old])
	}
	shift.doubt = fmt.Sprintf("Its index shifts: it is now %s. The engines move nothing from or to an index that is "+
		"still in use. Keep the order of the list, and add at its end. Or first change count to for_each, with the "+
		"list as it was, and run guard moved.", shift.to)
	return shift
}

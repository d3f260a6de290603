package change

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// findShifts finds the counted blocks whose objects change places, as when an element joins a list at its head.
func (s *Set) findShifts(changes []*Instance) []*Relocation {
	var blocks []string
	byBlock := map[string][]*Instance{}
	for _, c := range changes {
		isCounted := slices.ContainsFunc(c.At, func(step addrs.Step) bool { return step.Key.Counted })
		if isCounted && c.DeposedKey == "" && !c.Actions.NoOp() {
			block := c.At.Block()
			if byBlock[block] = append(byBlock[block], c); len(byBlock[block]) == 2 {
				blocks = append(blocks, block)
			}
		}
	}
	var found []*Relocation
	for _, block := range blocks {
		changesInPlace := func(c *Instance) bool { return c.Before != nil && c.After != nil }
		if !slices.ContainsFunc(byBlock[block], changesInPlace) {
			continue
		}
		if shift := s.shiftAmong(byBlock[block]); shift != nil {
			found = append(found, shift)
		}
	}
	return found
}

func (s *Set) shiftAmong(changes []*Instance) *Relocation {
	var before, after []*moves.Object
	changeOf := map[*moves.Object]*Instance{}
	for _, c := range changes {
		if c.Before != nil {
			before = append(before, s.oldObject(c.Before))
			changeOf[before[len(before)-1]] = c
		}
		if c.After == nil {
			continue
		}
		// An update keeps what the provider decided, such as the ID, and that says nothing of what is meant.
		added := s.newObject(c.After, false)
		for path := range added.Values {
			if argument := snapshot.ArgumentOf(path); c.Actions.Update() && !c.After.Sets(argument) {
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
	shift := &Relocation{To: shifted[0].New.Address}
	for _, pair := range shifted {
		shift.Instances = append(shift.Instances, changeOf[pair.Old])
	}
	shift.Doubt = fmt.Sprintf("Its index shifts: it is now %s. The engines move nothing from or to an index that is "+
		"still in use. Keep the order of the list, and add at its end. Or first change count to for_each, with the "+
		"list as it was, and run guard moved.", shift.To)
	return shift
}

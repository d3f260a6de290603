package review

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// An Action is what an apply does to an instance.
type Action string

// The actions, in the order in which a summary counts them.
const (
	Add     Action = "add"
	Update  Action = "change"
	Replace Action = "replace"
	Destroy Action = "destroy"
	Move    Action = "move"
	// Forget takes an object out of the state, as a removed block does.
	Forget Action = "forget"
	// Undecided can be any of the others, or none.
	Undecided Action = "undecided"
)

// Actions has them all.
var Actions = []Action{Add, Update, Replace, Destroy, Move, Forget, Undecided}

// A Change is one instance that does not stay as it is.
type Change struct {
	// Address is that of a whole block where its instances are undecided, or says in words what else has changed.
	Address string
	// PreviousAddress is set for an instance that moves, whatever else becomes of it.
	PreviousAddress string
	Action          Action
	// At is the line that causes it, or zero.
	At hcl.Range
}

// Count returns how many of the changes have an action.
func (d Deployment) Count(action Action) (count int) {
	for _, one := range d.Changes {
		if one.Action == action {
			count++
		}
	}
	return count
}

// changesOf takes a set that can be nil.
func changesOf(after *deployment.Deployment, set *change.Set, doubts []doubt) []Change {
	var changes []Change
	var places diag.Diagnostics
	add := func(one Change, at hcl.Range) {
		changes, places = append(changes, one), append(places, diag.Diagnostic{Range: at})
	}
	for _, found := range doubts {
		add(Change{Address: found.address, Action: Undecided}, found.at)
	}
	if set != nil {
		for _, one := range set.Instances {
			if action := actionOf(one); action != "" {
				add(Change{Address: one.Address, PreviousAddress: one.MovedFrom.String(), Action: action}, set.Blame(one).Range)
			}
		}
		isListed := map[string]bool{}
		for _, block := range set.Undecided {
			if address := block.At.String(); (block.MayLose || block.MayChange) && !isListed[address] {
				add(Change{Address: address, Action: Undecided}, set.BlameBlock(block).Range)
				isListed[address] = true
			}
		}
	}
	for i, located := range after.Locate(places) {
		changes[i].At = located.Range
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Address, b.Address) })
	return changes
}

// actionOf returns "" for an instance that stays as it is.
func actionOf(one *change.Instance) Action {
	switch {
	case one.IsReplaced():
		return Replace
	case one.Doubt != "":
		return Undecided
	case one.Actions.Create():
		return Add
	case one.Actions.Update():
		return Update
	case one.Actions.Delete():
		return Destroy
	case one.Actions.Forget():
		return Forget
	case one.MovedFrom != nil:
		return Move
	}
	return ""
}

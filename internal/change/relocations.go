package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// A relocation is some objects that a plan destroys or changes, and makes again at other addresses.
type relocation struct {
	changes []*objectChange
	// to is a new object, or the module or the block that has them all.
	to addrs.Address
	// move is nil where no block is written. doubt then says why.
	move  *moves.Move
	doubt string
	// isGuess is set where the new objects may be other things. They then excuse no loss of data.
	isGuess bool
}

// relocations is the result of pairing the objects that a plan destroys with those that it creates.
type relocations struct {
	all []*relocation
	// risky are the guesses at objects that hold data. They are not among all, and data-loss has their doubt.
	risky []*relocation
	// renamed has what to say of an object that is like a new one, and is not taken for it.
	renamed map[*objectChange]string
}

func (a *auditor) findRelocations(changes []*objectChange) relocations {
	change, changeOf := a.changeOfAddresses(changes)
	result := moves.Find(change)

	found := relocations{renamed: map[*objectChange]string{}}
	settled := map[*objectChange]bool{}
	for _, move := range result.Moves {
		moved := &relocation{to: addrs.Parse(move.To), move: move}
		if move.IsUnconfirmed {
			moved.isGuess, moved.doubt = true, move.Question()
		}
		for _, pair := range move.Pairs {
			moved.changes = append(moved.changes, changeOf[pair.Old])
			settled[changeOf[pair.Old]], settled[changeOf[pair.New]] = true, true
		}
		if len(moved.changes) > 0 {
			found.all = append(found.all, moved)
		}
	}
	byBlock := map[string]*relocation{}
	for _, old := range change.Destroyed {
		doubt, c := result.Doubts[old], changeOf[old]
		if doubt.Equal == nil {
			found.renamed[c] = doubt.Text
			continue
		}
		block := fmt.Sprint(c.at.Block(), doubt.IsCertain)
		if byBlock[block] == nil {
			byBlock[block] = &relocation{to: doubt.Equal.Address, doubt: doubt.Text, isGuess: !doubt.IsCertain}
			found.all = append(found.all, byBlock[block])
		}
		byBlock[block].changes, settled[c] = append(byBlock[block].changes, c), true
	}
	others := slices.DeleteFunc(slices.Clone(changes), func(c *objectChange) bool { return settled[c] })
	found.all = slices.DeleteFunc(append(found.all, a.findShifts(others)...), found.setAsideIfRisky)
	return found
}

func (found *relocations) setAsideIfRisky(r *relocation) bool {
	if !r.isGuess || !slices.ContainsFunc(r.changes, losesData) {
		return false
	}
	found.risky = append(found.risky, r)
	for _, c := range r.changes {
		found.renamed[c] = r.doubt
	}
	return true
}

// changeOfAddresses returns the plan as package moves takes it, and the change that each of its objects stands for.
func (a *auditor) changeOfAddresses(changes []*objectChange) (moves.Change, map[*moves.Object]*objectChange) {
	var change moves.Change
	changeOf, destroyedTypes := map[*moves.Object]*objectChange{}, map[string]bool{}
	for _, c := range changes {
		if c.Change.Actions.Delete() && c.DeposedKey == "" {
			old := a.oldObject(c)
			change.Destroyed, changeOf[old], destroyedTypes[c.Type] = append(change.Destroyed, old), c, true
		}
	}
	if len(change.Destroyed) == 0 {
		return change, changeOf
	}
	var declared *moves.Inventory
	if a.tracer.hasConfiguration() {
		change.Root = a.tracer.top
		declared = moves.InventoryOf(change.Root.Module, nil, "")
	}
	for _, c := range changes {
		if c.Change.Actions.Create() && c.after != nil {
			added := a.newObject(c)
			if destroyedTypes[c.Type] {
				a.tracer.addConfiguration(added, c.after)
			}
			change.Created, changeOf[added] = append(change.Created, added), c
			continue
		}
		kept := moves.Statement{From: c.at, To: c.at}
		if previous := addrs.Parse(c.PreviousAddress); previous != nil && declared != nil {
			kept.From, _ = declared.Destination(previous)
		}
		change.Kept = append(change.Kept, kept)
		if destroyedTypes[c.Type] && c.after != nil && c.Change.Before != nil {
			change.Peers = append(change.Peers, a.oldObject(c))
		}
	}
	return change, changeOf
}

func (a *auditor) describeRelocation(r *relocation) diag.Diagnostic {
	found := diag.Diagnostic{
		Code: CodeLooksMoved, Severity: diag.Warning, Address: r.changes[0].Address, Range: a.tracer.usersBlock(r.to),
		Summary: subjectOf(r.changes) + " destroyed, and created again at another address", Detail: listOf(r.changes),
	}
	if !slices.ContainsFunc(r.changes, (*objectChange).destroys) {
		found.Summary = subjectOf(r.changes) + " changed into another instance"
	}
	if n := slices.IndexFunc(r.changes, losesData); n >= 0 {
		found.Replaces = CodeDataLoss
		found.Detail += fmt.Sprintf("Data is at stake: the apply deletes what %s holds. ", r.changes[n].Address)
	}
	if r.move == nil || r.isGuess {
		found.Detail += r.doubt
		return found
	}
	found.Summary = fmt.Sprintf("%s looks moved to %s", r.move.From, r.move.To)
	found.Detail += fmt.Sprintf("The plan destroys %s and creates the same again. "+
		"To keep what exists, add this to the root module:", diag.Count(len(r.changes), "object"))
	found.Fix = strings.TrimSpace(r.move.Text())
	return found
}

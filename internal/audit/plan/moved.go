package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/plan/kinds"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A relocation is some objects that a plan destroys or changes, and makes again at other addresses.
type relocation struct {
	changes []*objectChange
	// to is a new object, or the module or the block that has them all.
	to moves.Address
	// move is nil where no block is written. doubt then says why.
	move  *moves.Move
	doubt string
}

// relocations is what became of pairing a plan's objects.
type relocations struct {
	all []*relocation
	// renamed has what to say of an object that is like a new one, but for its name.
	renamed map[*objectChange]string
}

func (a *auditor) findRelocations(changes []*objectChange) relocations {
	change, changeOf := a.changeOfAddresses(changes)
	result := moves.Find(change)

	found := relocations{renamed: map[*objectChange]string{}}
	settled := map[*objectChange]bool{}
	for _, move := range result.Moves {
		moved := &relocation{to: moves.Parse(move.To), move: move}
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
		block := c.at.Block()
		if byBlock[block] == nil {
			byBlock[block] = &relocation{to: doubt.Equal.Address, doubt: doubt.Text}
			found.all = append(found.all, byBlock[block])
		}
		byBlock[block].changes, settled[c] = append(byBlock[block].changes, c), true
	}
	others := slices.DeleteFunc(slices.Clone(changes), func(c *objectChange) bool { return settled[c] })
	found.all = append(found.all, a.findShifts(others)...)
	return found
}

// changeOfAddresses also returns the way back from each of its objects.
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
	var inventory *moves.Inventory
	if a.tracer.hasConfiguration() {
		change.Root = a.tracer.top
		inventory = moves.InventoryOf(change.Root.Module, nil, "")
	}
	for _, c := range changes {
		if c.Change.Actions.Create() && c.after != nil {
			added := a.newObject(c)
			if destroyedTypes[c.Type] {
				added.References = a.tracer.references(c.after)
			}
			change.Created, changeOf[added] = append(change.Created, added), c
			continue
		}
		kept := moves.Statement{From: c.at, To: c.at}
		if previous := moves.Parse(c.PreviousAddress); previous != nil && inventory != nil {
			kept.From, _ = inventory.Destination(previous)
		}
		change.Kept = append(change.Kept, kept)
	}
	return change, changeOf
}

// hasConfiguration reports whether the root module at hand has the blocks that were planned.
func (s *source) hasConfiguration() bool {
	if s.top == nil || len(s.top.Module.Config.Files) == 0 || s.root.config == nil {
		return false
	}
	config := s.top.Module.Config
	for name := range s.root.config.Calls {
		if s.top.Module.Child(name) == nil {
			return false
		}
	}
	return !slices.ContainsFunc(config.Symbols(module.Managed), func(symbol module.Symbol) bool {
		return s.root.config.resource(symbol) == nil
	})
}

// mostListed is how many addresses a message lists.
const mostListed = 10

// listOf returns the addresses as a paragraph, or "" for a single one, which the summary has.
func listOf(changes []*objectChange) string {
	if len(changes) == 1 {
		return ""
	}
	addresses := diag.AbridgedOf(changes, mostListed, "", func(c *objectChange) string { return c.Address })
	return "  " + strings.Join(addresses, "\n  ") + "\n\n"
}

// subjectOf begins a summary, as in "a.b and 2 other objects are".
func subjectOf(changes []*objectChange) string {
	if len(changes) == 1 {
		return changes[0].Address + " is"
	}
	return changes[0].Address + " and " + diag.Count(len(changes)-1, "other object") + " are"
}

func losesData(c *objectChange) bool { return c.destroys() && kinds.Of(c.Type).HoldsData }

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
	if r.move == nil {
		found.Detail += r.doubt
		return found
	}
	found.Summary = fmt.Sprintf("%s looks moved to %s", r.move.From, r.move.To)
	found.Detail += fmt.Sprintf("The plan destroys %s and creates the same again. "+
		"To keep what exists, add this to the root module:", diag.Count(len(r.changes), "object"))
	found.Fix = strings.TrimSpace(r.move.Text())
	return found
}

// usersBlock returns the place of the last block on the way to an address that is in the user's own files, or zero.
func (s *source) usersBlock(at moves.Address) hcl.Range {
	var place hcl.Range
	if s.top == nil {
		return place
	}
	for mod := s.top.Module; mod != nil && !mod.InPackage() && len(at) > 0; at = at[1:] {
		block := at[0].In(mod.Config)
		if block == nil {
			break
		}
		place, mod = block.Range, mod.Child(at[0].CallName())
	}
	return place
}

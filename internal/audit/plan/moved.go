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
	found.all = append(found.all, a.findShifts(slices.DeleteFunc(slices.Clone(changes), func(c *objectChange) bool { return settled[c] }))...)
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

// findShifts finds the counted blocks whose objects change places, as when an element joins a list at its head.
func (a *auditor) findShifts(changes []*objectChange) []*relocation {
	var blocks []string
	byBlock := map[string][]*objectChange{}
	for _, c := range changes {
		isCounted := slices.ContainsFunc(c.at, func(step moves.Step) bool { return step.Key.Counted })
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
	found.Detail += fmt.Sprintf("The plan destroys %s and creates the same again. To keep what exists, add this to the root module:",
		diag.Count(len(r.changes), "object"))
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

// Moves is what guard moved prints.
type Moves struct {
	// Text has the moved blocks for the root module.
	Text string
	// Blocks is their number. Of the objects that the plan destroys and does not replace, they keep Kept and leave Left.
	Blocks, Kept, Left int
	// Notes say why other objects have no block.
	Notes diag.Diagnostics
}

// Moved writes the blocks of the rule looks-moved. dir is the root module. It refuses a plan that failed.
func Moved(plan *Plan, dir string) (Moves, error) {
	if err := plan.Failure(); err != nil {
		return Moves{}, err
	}
	tree, err := module.LoadWith(dir, module.Options{AsPatched: true, Partial: true})
	if err != nil {
		return Moves{}, err
	}
	a := &auditor{inventory: newInventory(&plan.document)}
	a.tracer = &tracer{source: newSource(tree, &plan.document, a.root)}
	changes := a.objectChanges()
	found := a.findRelocations(changes)

	var result Moves
	var texts []string
	note := func(changes []*objectChange, reason string) {
		result.Notes = append(result.Notes, diag.Diagnostic{
			Code: CodeNotMoved, Severity: diag.Note, Address: changes[0].Address,
			Summary: subjectOf(changes) + " not moved", Detail: listOf(changes) + reason,
		})
	}
	explained := map[*objectChange]bool{}
	for _, r := range found.all {
		for _, c := range r.changes {
			explained[c] = true
		}
		if r.move == nil {
			note(r.changes, r.doubt)
			continue
		}
		texts = append(texts, r.move.Text())
		result.Blocks, result.Kept = result.Blocks+r.move.Blocks(), result.Kept+len(r.changes)
	}
	var unlike []*objectChange
	for _, c := range changes {
		if !c.Change.Actions.Delete() || c.DeposedKey != "" {
			continue
		}
		if result.Left++; explained[c] {
			continue
		}
		if reason := found.renamed[c]; reason != "" {
			note([]*objectChange{c}, reason)
		} else {
			unlike = append(unlike, c)
		}
	}
	if len(unlike) > 0 {
		note(unlike, "The plan creates nothing with the same arguments, or with the same unique name.")
	}
	result.Text, result.Left = strings.Join(texts, "\n"), result.Left-result.Kept
	return result, nil
}

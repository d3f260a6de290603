// Package moves follows moved and removed blocks as the engines do, finds the objects that only seem to be destroyed
// because their address has changed, and writes the moved blocks that keep them.
//
// A wrong block does more harm than none, so it never guesses. A plan and an upgrade both describe a Change to it.
package moves

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// A Change is what an apply does to the addresses of a configuration's objects.
type Change struct {
	// Destroyed and Created are the objects at addresses that only the state, or only the configuration, has.
	Destroyed, Created []*Object
	// Kept are the instances that stay. Each leads from where the moved blocks put it to where it ends up, which
	// differs where the engine moves it by itself. That can also happen to a destroyed object, which is then here too.
	Kept []Statement
	// Root is the new configuration. Without it, there are pairs but no blocks.
	Root *eval.Scope
}

// A Move is the objects that go from one block of the configuration to another.
type Move struct {
	// From and To are a module or a resource. They have instance keys only where there is one moved block.
	From, To string
	Pairs    []Pair
	blocks   []*Statement
}

// Text returns the moved blocks, for the root module. It is empty where none can be written.
func (m *Move) Text() string {
	texts := make([]string, len(m.blocks))
	for i, block := range m.blocks {
		texts[i] = fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", block.From, block.To)
	}
	return strings.Join(texts, "\n")
}

// Blocks returns how many blocks the Text has.
func (m *Move) Blocks() int { return len(m.blocks) }

// A Result is what can be done for the objects that a Change destroys.
type Result struct {
	Moves []*Move
	// Doubts is by the destroyed object.
	Doubts map[*Object]Doubt
}

// A Doubt is why an object has no block, although a new one is like it.
type Doubt struct {
	// Text has the reason and what to do, in sentences.
	Text string
	// Equal is a new object that may be the same thing. It is nil where the names differ.
	Equal *Object
}

// Find pairs the destroyed objects with the created ones. It keeps their order.
func Find(change Change) Result {
	result := Result{Doubts: map[*Object]Doubt{}}
	if len(change.Destroyed) == 0 || len(change.Created) == 0 {
		return result
	}
	p := pair(change.Destroyed, change.Created)
	moved := map[*Object]bool{}
	var inventory *Inventory
	if change.Root != nil {
		inventory = InventoryOf(change.Root.Module, nil, "")
		result.Moves = write(change, p, inventory)
	}
	for _, move := range result.Moves {
		for _, found := range move.Pairs {
			moved[found.Old] = true
		}
	}

	for _, found := range p.match(butForName) {
		if namesDiffer(found.Old, found.New) && !moved[found.Old] {
			result.Doubts[found.Old] = Doubt{Text: fmt.Sprintf("%s is like it, but has another name, "+
				"so a move would likely replace it. To keep it, give the new one the old name.", found.New.Address)}
		}
	}
	for _, old := range change.Destroyed {
		if moved[old] {
			continue
		}
		if added := p.partner[old]; added != nil {
			text := fmt.Sprintf("%s is the same thing. %s", added.Address, whyNoBlock(old, inventory))
			result.Doubts[old] = Doubt{text, added}
		} else if doubt := p.describeTie(old); doubt != "" {
			result.Doubts[old] = Doubt{doubt, p.rivals[old][0]}
		}
	}
	return result
}

// whyNoBlock takes a nil inventory where there is no configuration.
func whyNoBlock(old *Object, inventory *Inventory) string {
	if inventory == nil {
		return "A block must fit the moved blocks that exist, so run guard in the root module that was planned."
	}
	if _, by := inventory.Destination(old.Address); by != nil {
		return "A moved block names the old address already. If that block is new, plan again. If not, correct it."
	}
	return "The engines refuse a moved block for this, as the old address is still declared. Use state mv."
}

func (p *pairing) describeTie(old *Object) string {
	const advice = " Guard does not guess: write the moved block yourself."
	rivals := p.rivals[old]
	if len(rivals) == 1 && p.isUnpaired(rivals[0]) {
		return fmt.Sprintf("%s matches another destroyed object equally well.", rivals[0].Address) + advice
	}
	if len(rivals) < 2 || !slices.ContainsFunc(rivals, p.isUnpaired) {
		return ""
	}
	names := diag.AbridgedOf(rivals, 3, "other", func(rival *Object) string { return rival.Address.String() })
	return diag.Join(names, "and") + " match it equally well." + advice
}

// Shifts returns the pairs among the instances of one block whose index changes. No block can move those, since the
// old addresses are still in use. It takes all objects of the block that change, before and after.
func Shifts(before, after []*Object) []Pair {
	p := pair(before, after)
	var shifted []Pair
	for _, old := range before {
		if added := p.partner[old]; added != nil && !slices.Equal(old.Address, added.Address) {
			shifted = append(shifted, Pair{old, added})
		}
	}
	return shifted
}

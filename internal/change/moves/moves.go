// Package moves follows moved and removed blocks as the engines do, finds the objects that only seem to be destroyed
// because their address has changed, and writes the moved blocks that keep them.
//
// A wrong block does more harm than none: it gives one owner's data or secret to another. So a pairing only finds the
// objects that are alike, a judge asks for evidence that they are one thing, and a writer turns its pairs into the
// fewest blocks. A plan and an upgrade both describe a Change to it.
package moves

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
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
	// Peers are the objects that stay, and have the type of one that is destroyed. A value that one of them has too
	// identifies nothing.
	Peers []*Object
	// Root is the new configuration. Without it, there are pairs but no blocks.
	Root *eval.Scope
}

// staying returns where the objects are that exist before and after.
func (c Change) staying() []addrs.Address {
	destroyed := map[string]bool{}
	for _, old := range c.Destroyed {
		destroyed[old.Address.String()] = true
	}
	var addresses []addrs.Address
	for _, kept := range c.Kept {
		if !destroyed[kept.To.String()] {
			addresses = append(addresses, kept.To)
		}
	}
	return addresses
}

// A Move is the objects that go from one block of the configuration to another.
type Move struct {
	// From and To are a module or a resource. They have instance keys only where there is one moved block.
	From, To string
	Pairs    []Pair
	// IsUnconfirmed is set where the objects hold data or a secret, and nothing shows that they keep their owner. Such
	// a move is no fix, and the objects count as destroyed.
	IsUnconfirmed bool
	blocks        []*Statement
}

// Text returns the moved blocks, for the root module. Those of an unconfirmed move are inside a comment.
func (m *Move) Text() string {
	texts := make([]string, len(m.blocks))
	for i, block := range m.blocks {
		texts[i] = fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", block.From, block.To)
	}
	text := strings.Join(texts, "\n")
	if !m.IsUnconfirmed {
		return text
	}
	return withPrefix("# ", fmt.Sprintf("Confirm that %s is %s, for the same owner.\n"+
		"Data or a secret goes with it, and no name shows whose that is.\n"+
		"If it is the same, remove the # from these lines:\n%s",
		m.To, m.From, text))
}

// Question returns the Text of an unconfirmed move as paragraphs of a finding.
func (m *Move) Question() string {
	return fmt.Sprintf("%s may be the same thing. If so, this keeps it, in the root module:\n\n%s",
		m.To, strings.TrimRight(withPrefix("  ", m.Text()), "\n"))
}

func withPrefix(prefix, text string) string {
	var prefixed strings.Builder
	for line := range strings.Lines(text) {
		prefixed.WriteString(strings.TrimRight(prefix+strings.TrimSuffix(line, "\n"), " ") + "\n")
	}
	return prefixed.String()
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
	// Equal is a new object that may be the same thing. It is nil where something speaks against that.
	Equal *Object
	// IsCertain is set where it is the same thing, and only the block is lacking.
	IsCertain bool
}

// Find pairs the destroyed objects with the created ones. It keeps their order.
func Find(change Change) Result {
	result := Result{Doubts: map[*Object]Doubt{}}
	if len(change.Destroyed) == 0 || len(change.Created) == 0 {
		return result
	}
	j := judgePairs(change)
	moved := map[*Object]bool{}
	var inventory *Inventory
	if change.Root != nil {
		inventory = InventoryOf(change.Root.Module, nil, "")
		result.Moves = write(change, j, inventory)
	}
	for _, move := range result.Moves {
		for _, found := range move.Pairs {
			moved[found.Old] = true
		}
	}

	for _, found := range j.match(butForName) {
		if differing(found.Old, found.New, naming) != "" && !moved[found.Old] && j.whyNotWhole(found.Pair) == "" {
			result.Doubts[found.Old] = Doubt{Text: fmt.Sprintf("%s is like it, but has another name, so a move "+
				"would likely replace it. If it is meant to be the same thing, give it the old name.", found.New.Address)}
		}
	}
	for _, old := range change.Destroyed {
		if doubt := j.doubtOf(old, moved[old], inventory); doubt.Text != "" {
			result.Doubts[old] = doubt
		}
	}
	return result
}

func (j *judge) doubtOf(old *Object, isMoved bool, inventory *Inventory) Doubt {
	added := j.partner[old]
	switch {
	case isMoved:
		return Doubt{}
	case j.evidence[old] == unconfirmed:
		return Doubt{Text: fmt.Sprintf("%s may be the same thing, but no name shows that it has the same owner. %s",
			added.Address, whyNoBlock(old, inventory)), Equal: added}
	case added != nil:
		return Doubt{fmt.Sprintf("%s is the same thing. %s", added.Address, whyNoBlock(old, inventory)), added, true}
	case j.refusals[old] != "":
		return Doubt{Text: j.refusals[old]}
	}
	return j.describeTie(old)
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

// describeTie names the new objects that an old one could equally well be.
func (j *judge) describeTie(old *Object) Doubt {
	const advice = " Guard does not guess: if it is the same thing, write the moved block yourself."
	// A few are enough for a message, and thousands of objects can each have thousands.
	const mostExamined, mostNamed = 10, 3
	all := j.rivals[old]
	var names []string
	var first *Object
	for _, rival := range all[:min(len(all), mostExamined)] {
		if pair := (Pair{old, rival}); j.isUnpaired(rival) && !pair.trades() && j.againstAnonymous(pair) == "" {
			names, first = append(names, rival.Address.String()), cmp.Or(first, rival)
		}
	}
	switch {
	case first == nil:
		return Doubt{}
	case len(all) == 1:
		return Doubt{Text: names[0] + " matches another destroyed object equally well." + advice, Equal: first}
	case len(names) > mostNamed || len(names) == 1:
		names = append(names[:min(len(names), mostNamed)], "others")
	}
	return Doubt{Text: diag.Join(names, "and") + " match it equally well." + advice, Equal: first}
}

// Shifts returns the pairs among the instances of one block whose index changes. No block can move those, since the
// old addresses are still in use. It takes all objects of the block that change, before and after.
func Shifts(before, after []*Object) []Pair {
	p := newPairing(before, after, nil)
	// No block comes of these pairs, so it is enough that the objects are alike.
	byTest := func(t test) func() bool {
		return func() bool {
			alike := p.match(t)
			for _, found := range alike {
				p.join(found.Pair)
			}
			return len(alike) > 0
		}
	}
	settle(byTest(byValues), byTest(byName), byTest(byOwnValues))
	var shifted []Pair
	for _, old := range before {
		if added := p.partner[old]; added != nil && !slices.Equal(old.Address, added.Address) {
			shifted = append(shifted, Pair{old, added})
		}
	}
	return shifted
}

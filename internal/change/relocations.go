package change

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
)

// A Relocation is some objects that an apply destroys or changes, and makes again at other addresses.
type Relocation struct {
	Instances []*Instance
	// To is a new object, or the module or the block that has them all.
	To addrs.Address
	// Move has the blocks, and is nil where none can be written. Doubt then says why.
	Move  *moves.Move
	Doubt string
	// IsGuess is set where the new objects may be other things. They then excuse no loss of data.
	IsGuess bool
}

// Relocations returns the objects that only seem to be destroyed. It also returns what to say of an object that is
// like a new one, and is not taken for it.
func (s *Set) Relocations() (all []*Relocation, unlike map[*Instance]string) {
	removed := s.Removed()
	found, settled := s.Moves(removed), map[*Instance]bool{}
	for _, move := range found.All {
		moved := &Relocation{Instances: move.Removed, To: addrs.Parse(move.To), Move: move.Move}
		if move.IsUnconfirmed {
			moved.IsGuess, moved.Doubt = true, move.Question()
		}
		all = append(all, moved)
		for _, c := range slices.Concat(move.Removed, move.Added) {
			settled[c] = true
		}
	}
	type group struct {
		block     string
		isCertain bool
	}
	groups, unlike := map[group]*Relocation{}, map[*Instance]string{}
	for _, c := range removed {
		doubt := found.Doubts[c]
		if doubt.Equal == nil {
			unlike[c] = doubt.Text
			continue
		}
		key := group{c.At.Block(), doubt.IsCertain}
		if groups[key] == nil {
			groups[key] = &Relocation{To: doubt.Equal.Address, Doubt: doubt.Text, IsGuess: !doubt.IsCertain}
			all = append(all, groups[key])
		}
		groups[key].Instances, settled[c] = append(groups[key].Instances, c), true
	}
	others := slices.DeleteFunc(slices.Clone(s.Instances), func(c *Instance) bool { return settled[c] })
	return append(all, s.findShifts(others)...), unlike
}

package values

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// A move is one end of a moved block, as the other end sees it.
type move struct {
	address string
	block   hcl.Range
}

// moves checks the moved blocks of one instance of a module. The engines leave those of a module with none alone.
func (v visit) moves() {
	for _, block := range v.scope.Module.Config.OtherBlocks("moved") {
		if block.Arguments["from"] == nil || block.Arguments["to"] == nil {
			continue
		}
		of, outside := subject{block: "a moved block"}, v.scope.With(nil)
		from, isKnown := v.targetOf(of, outside, block.Arguments["from"].Expr)
		to, isAlsoKnown := v.targetOf(of, outside, block.Arguments["to"].Expr)
		if isKnown && isAlsoKnown {
			from.place = block.Range
			v.move(from, to.at)
		}
	}
}

func (v visit) move(from target, to addrs.Address) {
	fail := func(format string, args ...any) {
		v.fail(from.subject, from.place, fmt.Sprintf(format, args...), from.basis...)
	}
	// With a key at either end, the block moves one instance. Otherwise it moves all, even where there are none.
	isWhole := from.at.Last().Key == addrs.Key{} && to.Last().Key == addrs.Key{}
	origin, destination := fmt.Sprint(v.scope.AddressOf(from.at.String()), isWhole), fmt.Sprint(v.scope.AddressOf(to.String()), isWhole)
	other, isLeft := v.movedTo[origin]
	rival, isReached := v.movedFrom[destination]
	switch found := v.scope.Locate(from.at); {
	case origin == destination:
		fail("The block moves %s to itself\nRemove it.", to)
	case found.Found() || isWhole && found.Block != nil && len(found.Rest) == 1:
		if from.basis = append(from.basis, found.Scope.With(nil).Existence()); !isWhole {
			from.basis = append(from.basis, found.Instance.Existence())
		}
		fail("%s is moved, and still declared\nRename its block, or remove the moved block.", from.at)
	case isLeft && other.address != destination:
		fail("%s is moved to two addresses\nThe other block is on %s. Keep one.", from.at, diag.Place(other.block))
	case isReached && rival.address != origin:
		fail("Two objects are moved to %s\nThe other block is on %s. Keep one, or move the first to the second.", to, diag.Place(rival.block))
	case v.leadsTo(destination, origin):
		fail("The moved blocks lead from %s back to it\nA chain of moves must end at an address that is declared.", from.at)
	default:
		v.movedTo[origin], v.movedFrom[destination] = move{destination, from.place}, move{origin, from.place}
		// Adding count or for_each, or changing the kind of key, leaves no doubt.
		if found.Block != nil && !found.Expansion.Known && found.Block.EveryInstance(found.Rest[0].Symbol).Key.Keying() == found.Rest[0].Key.Keying() {
			v.pass.UndecidedBy(v.site(from.subject, from.place), found.Expansion.Value)
		}
	}
}

// leadsTo follows the moves so far, which have no cycle.
func (v visit) leadsTo(start, end string) bool {
	for start != end && start != "" {
		start = v.movedTo[start].address
	}
	return start == end
}

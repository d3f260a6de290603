package moves

import (
	"cmp"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
)

// A writer chooses moved blocks, the widest first. It tries each on the objects before it takes it.
type writer struct {
	*judge

	// least is the evidence that a pair needs to get a block.
	least     evidence
	inventory *Inventory
	// at is where each old object is after the blocks so far.
	at map[*Object]addrs.Address
	// below has the old objects at or below each place, and can also have some that have moved on.
	below map[place][]*Object
	// held counts the objects at or below each place, the kept ones too. The engines move nothing to such a place.
	held  map[place]int
	tried map[[2]string]bool

	moves  []*Move
	byEnds map[[2]string]*Move
	// moveOf has the move that has an old object among its pairs.
	moveOf map[*Object]*Move
}

// A place is one instance of a module or a resource, or all of its instances.
type place struct {
	address string
	whole   bool
}

func placesOf(at addrs.Address) []place {
	var places []place
	var prefix string
	for _, step := range at {
		places = append(places, place{prefix + step.Symbol.String(), true}, place{prefix + step.String(), false})
		prefix += step.String() + "."
	}
	return places
}

// write returns the moves of all pairs. Those that the user must confirm come last, as they build on the others.
func write(change Change, j *judge, inventory *Inventory) []*Move {
	w := &writer{
		judge: j, inventory: inventory,
		at: map[*Object]addrs.Address{}, below: map[place][]*Object{}, held: map[place]int{},
	}
	for _, old := range change.Destroyed {
		w.put(old, old.Address)
	}
	for _, at := range change.staying() {
		w.hold(at, 1)
	}
	return append(w.writeAll(change, movedWhole), w.writeAll(change, unconfirmed)...)
}

// writeAll returns the moves of the pairs that have enough evidence, and have not arrived yet.
func (w *writer) writeAll(change Change, least evidence) []*Move {
	w.least, w.moves = least, nil
	w.tried, w.byEnds, w.moveOf = map[[2]string]bool{}, map[[2]string]*Move{}, map[*Object]*Move{}
	deepest := 0
	for _, object := range slices.Concat(change.Destroyed, change.Created) {
		deepest = max(deepest, len(object.Address))
	}
	for length := 1; length < deepest; length++ {
		w.forEachOpenPair(func(from, to addrs.Address) {
			// The module can also have moved into or out of another, and then the rest of both addresses is as long.
			for _, other := range []int{length, length + len(to) - len(from)} {
				if length < len(from) && 0 < other && other < len(to) && w.tryAllOrOne(from[:length], to[:other]) {
					return
				}
			}
		})
	}
	w.forEachOpenPair(func(from, to addrs.Address) { w.tryAllOrOne(from, to) })
	w.spellOutImplied(change.Kept)

	for _, move := range w.moves {
		move.Pairs = slices.DeleteFunc(move.Pairs, func(found Pair) bool { return !w.hasArrived(found) })
		if len(move.blocks) > 1 {
			move.From, move.To = addrs.Parse(move.From).Block(), addrs.Parse(move.To).Block()
		}
	}
	return w.moves
}

// successor returns the new object that an old one is to become, or nil.
func (w *writer) successor(old *Object) *Object {
	if w.evidence[old] < w.least {
		return nil
	}
	return w.partner[old]
}

func (w *writer) hasArrived(found Pair) bool { return slices.Equal(w.at[found.Old], found.New.Address) }

func (w *writer) forEachOpenPair(visit func(from, to addrs.Address)) {
	for _, old := range w.old {
		if added := w.successor(old); added != nil && !w.hasArrived(Pair{old, added}) {
			visit(w.at[old], added.Address)
		}
	}
}

func (w *writer) hold(at addrs.Address, change int) {
	for _, one := range placesOf(at) {
		w.held[one] += change
	}
}

func (w *writer) put(old *Object, at addrs.Address) {
	earlier := placesOf(w.at[old])
	for _, one := range earlier {
		w.held[one]--
	}
	w.at[old] = at
	for _, one := range placesOf(at) {
		if w.held[one]++; !slices.Contains(earlier, one) {
			w.below[one] = append(w.below[one], old)
		}
	}
}

// tryAllOrOne tries a block for all instances of a module or a resource, and else one for this instance.
func (w *writer) tryAllOrOne(from, to addrs.Address) bool {
	all := &Statement{From: from.WithoutKey(), To: to.WithoutKey()}
	return from.Last().Key == to.Last().Key && w.try(all) || w.try(&Statement{From: from, To: to})
}

// try takes a block if the engines accept it, and if it is right for all that it moves.
func (w *writer) try(block *Statement) bool {
	ends := [2]string{block.From.String(), block.To.String()}
	if w.tried[ends] || ends[0] == ends[1] || w.held[place{ends[1], block.isWhole()}] > 0 {
		return false
	}
	w.tried[ends] = true
	written := w.inventory.besideOthers(block)
	if written == nil || written.isWhole() != block.isWhole() && block.From.Last().IsCall() || !w.isVacated(written) {
		return false
	}
	landings, fits := w.landings(block, written)
	if !fits {
		return false
	}

	blocks := [2]string{block.From.Block(), block.To.Block()}
	move := w.byEnds[blocks]
	// A block inside a renamed module is of no use without the module's own.
	for _, l := range landings {
		move = cmp.Or(w.moveOf[l.Old], move)
	}
	if move == nil {
		move = &Move{From: ends[0], To: ends[1], IsUnconfirmed: w.least == unconfirmed}
		w.moves, w.byEnds[blocks] = append(w.moves, move), move
	}
	move.blocks = append(move.blocks, written)
	for _, l := range landings {
		w.put(l.Old, l.at)
		if l.New != nil && w.moveOf[l.Old] == nil {
			move.Pairs, w.moveOf[l.Old] = append(move.Pairs, l.Pair), move
		}
	}
	return true
}

// isVacated reports whether the configuration certainly lacks what a block moves, as the engines demand.
func (w *writer) isVacated(block *Statement) bool {
	if block.isWhole() {
		return !mayDeclare(w.root, block.From)
	}
	if !block.From.Last().IsCall() {
		// The object is destroyed there, unless an earlier block has put it where a new one is.
		return w.addedAt[block.From.String()] == nil
	}
	origin := w.root.Locate(block.From)
	return !origin.Found() && Undecided(origin) == nil
}

// A landing is where a block puts an object. New is what the object is to become, and is nil if there is nothing.
type landing struct {
	Pair

	at addrs.Address
}

// landings returns where the written form of a block puts each object that it moves, and whether all of that is right.
func (w *writer) landings(block, written *Statement) (all []landing, fits bool) {
	origin := place{block.From.String(), block.isWhole()}
	var arrived, strayed int
	for _, old := range w.below[origin] {
		if !slices.Contains(placesOf(w.at[old]), origin) {
			continue
		}
		// The engines could not follow that block, or it was added after the plan.
		if _, by := w.inventory.Destination(old.Address); by != nil {
			return nil, false
		}
		at, _ := w.inventory.Destination(written.apply(w.at[old]))
		partner, there := w.successor(old), w.addedAt[at.String()]
		switch {
		case w.held[place{at.String(), false}] > 0:
			return nil, false
		case partner != nil && partner == there:
			arrived++
		case partner != nil:
			// A later block must be able to take it from here.
			if there != nil || !block.From.Last().IsCall() || !w.isVacated(&Statement{From: at, To: partner.Address}) {
				return nil, false
			}
			if !slices.Contains(placesOf(partner.Address), place{block.To.String(), block.isWhole()}) {
				strayed++
			}
		case there != nil:
			if !block.From.Last().IsCall() || !w.mayCarry(Pair{old, there}) {
				return nil, false
			}
			partner = there
		}
		all = append(all, landing{Pair{old, partner}, at})
	}
	return all, arrived > 0 && arrived >= strayed
}

// besideOthers returns a block in the form that the engines accept beside those that exist, or nil if there is none.
// They refuse two that share only one end, so one that leads where another does must lead to that one's origin.
func (i *Inventory) besideOthers(block *Statement) *Statement {
	isAt := func(other *Statement, end, at addrs.Address) bool {
		return other.isWhole() == block.isWhole() && slices.Equal(end, at[len(other.in):])
	}
	sharesOrigin := func(other *Statement) bool { return isAt(other, other.From, block.From) }
	if slices.ContainsFunc(i.moves[block.From.Block()], sharesOrigin) {
		return nil
	}
	for followed := map[*Statement]bool{}; ; {
		arrivals := i.arrivals[block.To.Block()]
		n := slices.IndexFunc(arrivals, func(other *Statement) bool { return isAt(other, other.To, block.To) })
		if n < 0 {
			return block
		}
		other := arrivals[n]
		block = &Statement{From: block.From, To: block.To[:len(other.in)].Then(other.From...)}
		if followed[other] || slices.Equal(block.From, block.To) {
			return nil
		}
		followed[other] = true
	}
}

// spellOutImplied adds the moves that the engine would make by itself, and no longer does once a block names any
// instance of the same resource or module.
func (w *writer) spellOutImplied(kept []Statement) {
	naming := map[string]*Move{}
	for _, move := range w.moves {
		for _, block := range move.blocks {
			naming[block.From.Block()], naming[block.To.Block()] = move, move
		}
	}
	for _, implied := range kept {
		if implied.From.Block() != implied.To.Block() {
			continue
		}
		for n := range implied.From {
			block := &Statement{From: implied.To[:n].Then(implied.From[n]), To: implied.To[:n+1]}
			if implied.From[n] == implied.To[n] || naming[block.To.Block()] == nil {
				continue
			}
			if ends := [2]string{block.From.String(), block.To.String()}; !w.tried[ends] {
				move := naming[block.To.Block()]
				w.tried[ends], move.blocks = true, append(move.blocks, block)
			}
		}
	}
}

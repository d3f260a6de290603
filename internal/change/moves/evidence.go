package moves

import (
	"slices"
)

// An evidence is why two objects are taken for one thing. A greater one is stronger.
type evidence int

const (
	noEvidence evidence = iota
	// unconfirmed is movedWhole for an object that holds data or a secret. Only the user can tell whose that is.
	unconfirmed
	// movedWhole is for equal objects whose block or module was renamed, moved or re-keyed, with nothing left behind.
	movedWhole
	// identified is for objects with an equal identifying value, of their own or of a sibling.
	identified
)

// A judge makes the pairs that there is evidence for, and that nothing speaks against.
//
// Equal arguments only make a candidate. If Ann leaves a for_each and Bob joins it, their private keys have equal
// arguments, and a moved block would give Bob the key of Ann.
type judge struct {
	*pairing
	*objections

	// evidence is by the old object of a pair.
	evidence map[*Object]evidence
	// refusals says why an old object is not the new one that has the same arguments.
	refusals map[*Object]string
}

// judgePairs pairs the objects of a change, with the surest evidence first.
func judgePairs(change Change) *judge {
	j := &judge{
		pairing: newPairing(change.Destroyed, change.Created, change.Peers), objections: objectionsTo(change),
		evidence: map[*Object]evidence{}, refusals: map[*Object]string{},
	}
	byTest := func(t test, weigh func(candidate) evidence) func() bool {
		return func() bool { return j.accept(j.match(t), weigh) }
	}
	settle(
		byTest(byValues, j.ownIdentity),
		// No other object in the cloud can have such a name, so nothing can speak against it.
		byTest(byName, func(c candidate) evidence { return j.unlessReferentsAreUnconfirmed(c, identified) }),
		byTest(byIdentity, j.ownIdentity),
		byTest(byOwnValues, j.ownIdentity),
		func() bool { return j.accept(j.counterpartsThatMeet(byValues), j.siblings) },
		func() bool { return j.accept(j.counterpartsThatMeet(byOwnValues), j.siblings) },
		// Objects that their values tell apart come first, and so show their equal siblings where to go.
		byTest(byValues, func(c candidate) evidence {
			if c.hasTwins {
				return noEvidence
			}
			return j.wholeMove(c)
		}),
		byTest(byValues, j.wholeMove),
	)
	return j
}

// accept makes a pair of each candidate that has evidence, and reports whether there was any.
func (j *judge) accept(candidates []candidate, weigh func(candidate) evidence) (made bool) {
	for _, c := range candidates {
		if rests := weigh(c); rests != noEvidence {
			j.join(c.Pair)
			j.record(c.Pair, rests)
			j.evidence[c.Old], made = rests, true
		}
	}
	return made
}

// refuses reports whether there is a reason against a candidate, and keeps that for a note.
func (j *judge) refuses(pair Pair, reason string) bool {
	if reason != "" {
		j.refusals[pair.Old] = pair.New.Address.String() + " is like it, but is taken for another thing: " + reason + "."
	}
	return reason != ""
}

// ownIdentity accepts objects whose identifying values are equal, and that no other object shares.
func (j *judge) ownIdentity(c candidate) evidence {
	if !c.isIdentified || j.refuses(c.Pair, j.againstIdentified(c.Pair, c.demand.identifyingArguments())) {
		return noEvidence
	}
	return j.unlessReferentsAreUnconfirmed(c, identified)
}

// siblings accepts counterparts, with the evidence of the siblings that have gone the same way.
func (j *judge) siblings(c candidate) evidence {
	if rests := j.backing(c.Pair); rests != movedWhole {
		return rests
	}
	return j.unlessPrecious(c)
}

// wholeMove accepts objects that have nothing but equal arguments, if the configuration sets any of them.
func (j *judge) wholeMove(c candidate) evidence {
	if j.refuses(c.Pair, j.whyNotWhole(c.Pair)) || j.refuses(c.Pair, j.againstAnonymous(c.Pair)) {
		return noEvidence
	}
	isConfigured := func(known fact) bool { return c.New.Configured[known.argument] }
	if !slices.ContainsFunc(c.demand.known, isConfigured) && len(c.demand.referred) == 0 {
		j.refuses(c.Pair, "it sets no argument that could show them to be one")
		return noEvidence
	}
	return j.unlessPrecious(c)
}

// unlessPrecious returns the evidence of a pair that nothing identifies. A module instance moves as one or not at
// all, so where that has data or a secret, its other objects wait for the user too.
func (j *judge) unlessPrecious(c candidate) evidence {
	takesPrecious := func(l link) bool { return l.isModule && !j.remains[l.from] && j.differencesOf(l).hasPrecious }
	if c.Old.isPrecious() || slices.ContainsFunc(j.linksOf(c.Pair), takesPrecious) {
		return unconfirmed
	}
	return j.unlessReferentsAreUnconfirmed(c, movedWhole)
}

// unlessReferentsAreUnconfirmed lowers the evidence of an object that has no name, and so is no more certain than the
// objects that it refers to.
func (j *judge) unlessReferentsAreUnconfirmed(c candidate, rests evidence) evidence {
	isUnconfirmed := func(r Reference) bool { return j.evidence[j.partner[j.addedAt[r.To.String()]]] == unconfirmed }
	isNamed := rests == identified && len(c.New.identity()) > 0
	if !isNamed && slices.ContainsFunc(c.New.References, isUnconfirmed) {
		return unconfirmed
	}
	return rests
}

// counterpartsThatMeet returns the objects that pass a test, and have the same seat in two homes that a pair links.
// It leaves out those that something speaks against, and those that could as well go to a second home, or come from one.
func (j *judge) counterpartsThatMeet(t test) []candidate {
	found, choices := map[*Object]candidate{}, map[*Object]int{}
	seen := map[Pair]bool{}
	for _, l := range j.links {
		for _, pair := range j.counterparts(l) {
			if !j.isUnpaired(pair.Old) || !j.isUnpaired(pair.New) || seen[pair] {
				continue
			}
			seen[pair] = true
			if d := j.demandOf(pair.New, t); d != nil && j.meets(pair.Old, d) && !j.refuses(pair, j.againstAnonymous(pair)) {
				found[pair.Old] = candidate{Pair: pair, demand: d}
				choices[pair.Old]++
				choices[pair.New]++
			}
		}
	}
	var candidates []candidate
	for _, old := range j.old {
		if c := found[old]; choices[old] == 1 && choices[c.New] == 1 {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// mayCarry reports whether two counterparts whose arguments differ may go along with their module instance. That is
// one resource which has changed, if a sibling shows that the instance is the same.
func (j *judge) mayCarry(pair Pair) bool {
	return j.isUnpaired(pair.Old) && j.isUnpaired(pair.New) && j.backing(pair) == identified &&
		j.againstAnonymous(pair) == ""
}

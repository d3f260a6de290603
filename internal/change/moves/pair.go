package moves

import (
	"slices"
	"strconv"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A test is one way in which an old and a new object can be the same thing.
type test int

const (
	// byValues holds if all that is known of the new object equals the old one.
	byValues test = iota
	// byName holds if a name that must be unique is equal.
	byName
	// byIdentity holds if the identifying values are equal, and so are the arguments that say where the object is.
	byIdentity
	// byOwnValues is byValues for an object that refers to others which are not paired. The old one must then refer
	// to objects of the same types that are destroyed.
	byOwnValues
	// butForName is byValues without the name. It only explains why there is no pair.
	butForName
)

// counts returns which arguments the test compares for an object, or nil if the test says nothing of it.
func (t test) counts(added *Object) func(argument string) bool {
	switch t {
	case byName:
		unique := uniqueArguments(added)
		if unique == nil {
			return nil
		}
		return func(argument string) bool { return slices.Contains(unique, argument) }
	case byIdentity:
		if len(added.identity()) == 0 {
			return nil
		}
		typeName := added.Address.Type()
		names := append(facts.LabelArguments(typeName), "tags", "metadata")
		return func(argument string) bool {
			return slices.Contains(names, argument) || facts.IsUtilityInput(typeName, argument) || facts.PlacesObject(argument)
		}
	case butForName:
		names := facts.LabelArguments(added.Address.Type())
		// Most resources repeat their name in a tag.
		return func(argument string) bool { return !slices.Contains(names, argument) && !isTags(argument) }
	}
	return func(string) bool { return true }
}

func isTags(argument string) bool { return argument == "tags" || argument == "tags_all" }

// A pairing finds the new objects that are like old ones, and keeps the pairs that are made of them.
type pairing struct {
	old, added []*Object
	// partner leads from either object of a pair to the other. An object that stays is its own partner.
	partner map[*Object]*Object
	// rivals has the new objects that an old one could equally well be, if it is not paired.
	rivals map[*Object][]*Object

	addedAt map[string]*Object
	// having leads to the existing objects with a fact. All of a kind have the fact with no argument.
	having map[fact][]*Object
}

func newPairing(old, added, staying []*Object) *pairing {
	p := &pairing{
		old: old, added: added, partner: map[*Object]*Object{}, rivals: map[*Object][]*Object{},
		addedAt: make(map[string]*Object, len(added)), having: map[fact][]*Object{},
	}
	for _, object := range added {
		p.addedAt[object.Address.String()] = object
	}
	for _, object := range staying {
		p.partner[object] = object
	}
	for _, object := range slices.Concat(old, staying) {
		kind := object.kind()
		p.having[fact{kind: kind}] = append(p.having[fact{kind: kind}], object)
		for path, value := range object.Values {
			known := fact{kind, snapshot.ArgumentOf(path), value}
			if others := p.having[known]; !isBlank(value) && (len(others) == 0 || others[len(others)-1] != object) {
				p.having[known] = append(others, object)
			}
		}
	}
	return p
}

// settle runs rounds, each of which reports whether it has made a pair, until none does. A new pair can settle the
// references and the siblings of other objects, so the surest round runs again after each success.
func settle(rounds ...func() bool) {
	for n := 0; n < len(rounds); n++ {
		if rounds[n]() {
			n = -1
		}
	}
}

func (p *pairing) join(pair Pair) { p.partner[pair.Old], p.partner[pair.New] = pair.New, pair.Old }

// A Pair is an object that exists, and the one that takes its place.
type Pair struct{ Old, New *Object }

// A candidate is two objects that pass a test.
type candidate struct {
	Pair

	demand *demand
	// isIdentified is set if the two have identifying values, and no other object has the same.
	isIdentified bool
	// hasTwins is set if only their addresses tell them from other objects that pass the test.
	hasTwins bool
}

// demandOf returns nil where the test says nothing of the object.
func (p *pairing) demandOf(added *Object, t test) *demand {
	d := &demand{Object: added, counts: t.counts(added), unknown: make(map[string]bool, len(added.Unknown))}
	if d.counts == nil {
		return nil
	}
	kind := added.kind()
	for _, reference := range added.References {
		target := p.addedAt[reference.To.String()]
		if target == nil || target == added || !d.counts(reference.Argument) {
			continue
		}
		if old := p.partner[target]; old == nil {
			d.loose = append(d.loose, reference)
		} else if value := old.attribute(reference.Attribute); !isBlank(value) {
			d.referred = append(d.referred, fact{kind, reference.Argument, value})
		}
	}
	if len(d.loose) > 0 && t != byOwnValues && t != butForName {
		return nil
	}
	for _, path := range added.Unknown {
		d.unknown[path] = true
	}
	for path, value := range added.Values {
		if argument := snapshot.ArgumentOf(path); !isBlank(value) && d.counts(argument) {
			d.known = append(d.known, fact{kind, argument, value})
			if added.identity()[path] != noRole {
				d.identifying = append(d.identifying, fact{kind, argument, value})
			}
		}
	}
	d.identifying = append(d.identifying, d.referred...)
	if len(d.known)+len(d.referred) == 0 && (len(d.loose) > 0 || t == butForName) {
		return nil
	}
	return d
}

// meets reports whether an old object meets a demand.
func (p *pairing) meets(old *Object, d *demand) bool {
	for _, referred := range d.referred {
		if !old.has(referred.argument, func(value string) bool { return value == referred.value }) {
			return false
		}
	}
	for _, loose := range d.loose {
		kind := p.addedAt[loose.To.String()].kind()
		isOfUnpaired := func(value string) bool {
			return isStandIn(value) || slices.ContainsFunc(p.having[fact{kind, loose.Attribute, value}], p.isUnpaired)
		}
		if !old.has(loose.Argument, isOfUnpaired) {
			return false
		}
	}
	return d.agreesWith(old)
}

func (p *pairing) isUnpaired(object *Object) bool { return p.partner[object] == nil }

// A class is the new objects that make one demand, and the old ones that meet it.
type class struct {
	demand *demand
	// weight is the number of values that the demand has.
	weight     int
	old, added []*Object
}

func (c *class) hasTwins() bool { return len(c.old) > 1 || len(c.added) > 1 }

// havingRarest returns the objects of a kind that have the rarest of some facts, and so all that can have them all.
func (p *pairing) havingRarest(kind string, facts []fact) []*Object {
	fewest := p.having[fact{kind: kind}]
	for _, wanted := range facts {
		if having := p.having[wanted]; len(having) < len(fewest) {
			fewest = having
		}
	}
	return fewest
}

// isOnlyOneIdentified reports whether no other existing object has the identifying values that an old one shares with
// a demand. A name that every tenant's volume has identifies none of them.
func (p *pairing) isOnlyOneIdentified(old *Object, d *demand) bool {
	hasAll := func(other *Object) bool {
		return other != old && !slices.ContainsFunc(d.identifying, func(wanted fact) bool {
			return !other.has(wanted.argument, func(value string) bool { return value == wanted.value })
		})
	}
	return len(d.identifying) > 0 && !slices.ContainsFunc(p.havingRarest(d.kind(), d.identifying), hasAll)
}

// classes compares each demand only with the old objects that have its rarest fact.
func (p *pairing) classes(t test) []*class {
	var all []*class
	bySignature := map[string]*class{}
	for _, added := range p.added {
		if !p.isUnpaired(added) {
			continue
		}
		d := p.demandOf(added, t)
		if d == nil {
			continue
		}
		signature := d.signature()
		if c := bySignature[signature]; c != nil {
			c.added = append(c.added, added)
			continue
		}
		c := &class{demand: d, weight: len(d.known) + len(d.referred), added: []*Object{added}}
		for _, old := range p.havingRarest(added.kind(), slices.Concat(d.known, d.referred)) {
			if p.isUnpaired(old) && p.meets(old, d) {
				c.old = append(c.old, old)
			}
		}
		all, bySignature[signature] = append(all, c), c
	}
	return all
}

// match returns the objects that pass a test, where that leaves no doubt which goes with which.
func (p *pairing) match(t test) []candidate {
	classes := p.classes(t)
	sharingIdentity := map[string]int{}
	for _, c := range classes {
		sharingIdentity[c.demand.identitySignature()] += len(c.added)
	}
	// An old object belongs where the most is known to be equal.
	best := map[*Object][]*class{}
	for _, c := range classes {
		for _, old := range c.old {
			if earlier := best[old]; earlier == nil || c.weight > earlier[0].weight {
				best[old] = []*class{c}
			} else if c.weight == earlier[0].weight {
				best[old] = append(earlier, c)
			}
		}
	}
	var candidates []candidate
	for _, c := range classes {
		c.old = slices.DeleteFunc(c.old, func(old *Object) bool { return best[old][0].weight > c.weight })
		for _, found := range c.pairs() {
			// What is left over once better pairs are made can still have had rivals that were just as good.
			if len(best[found.Old]) == 1 && (t == byValues || p.rivals[found.Old] == nil) {
				candidates = append(candidates, candidate{
					Pair: found, demand: c.demand, hasTwins: c.hasTwins(),
					isIdentified: sharingIdentity[c.demand.identitySignature()] == 1 && p.isOnlyOneIdentified(found.Old, c.demand),
				})
			}
		}
	}
	for old, tied := range best {
		isTie := len(tied) > 1 || tied[0].hasTwins()
		if !isTie || t == butForName || p.rivals[old] != nil && t != byValues {
			continue
		}
		if p.rivals[old] = tied[0].added; len(tied) > 1 {
			p.rivals[old] = []*Object{tied[0].added[0], tied[1].added[0]}
		}
	}
	return candidates
}

// pairs tells equal objects apart by what their addresses have in common, where that leaves one on each side.
func (c *class) pairs() []Pair {
	if len(c.old) == 0 {
		return nil
	}
	if len(c.old) == 1 && len(c.added) == 1 {
		return []Pair{{c.old[0], c.added[0]}}
	}
	for _, likeness := range []func(addrs.Address) []string{withOneNameLess, ownName, ownKey} {
		forward, backward := onlyAlike(c.old, c.added, likeness), onlyAlike(c.added, c.old, likeness)
		var pairs []Pair
		for _, old := range c.old {
			if added := forward[old]; added != nil && backward[added] == old {
				pairs = append(pairs, Pair{old, added})
			}
		}
		if len(pairs) > 0 {
			return pairs
		}
	}
	return nil
}

// onlyAlike leads from each object to the one among the others that shares a likeness with it, if there is just one.
func onlyAlike(objects, others []*Object, likeness func(addrs.Address) []string) map[*Object]*Object {
	sharing := map[string][]*Object{}
	for _, other := range others {
		for _, trait := range likeness(other.Address) {
			sharing[trait] = append(sharing[trait], other)
		}
	}
	alike := map[*Object]*Object{}
	for _, object := range objects {
		var found []*Object
		for _, trait := range likeness(object.Address) {
			found = append(found, sharing[trait][:min(2, len(sharing[trait]))]...)
		}
		if found = slices.Compact(found); len(found) == 1 {
			alike[object] = found[0]
		}
	}
	return alike
}

// withOneNameLess returns what a single rename leaves of an address.
func withOneNameLess(at addrs.Address) []string {
	traits := make([]string, len(at))
	for i := range at {
		blanked := slices.Clone(at)
		blanked[i].Name = strconv.Itoa(i)
		traits[i] = blanked.String()
	}
	return traits
}

func ownName(at addrs.Address) []string { return []string{at.Last().String()} }

// ownKey leaves out an index, which says little: every list has the same ones.
func ownKey(at addrs.Address) []string {
	if key := at.Last().Key; key.Keyed {
		return []string{key.Text}
	}
	return nil
}

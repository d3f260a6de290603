package moves

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
)

// A home is a group of objects that belong together, and so are siblings. Each module instance around an object is
// one of its homes. So are the resources of one name and key, such as aws_iam_user.dev["ann"] and
// tls_private_key.dev["ann"], whose home is *.dev["ann"]. The root module is the home "".
type home string

// A seat is where an object is in one of its homes.
type seat struct {
	home home
	// rest is the same for counterparts: the objects that have one seat in two homes.
	rest string
}

// seatsOf returns the seats of an address, from the innermost home to the root module.
func seatsOf(at addrs.Address) []seat {
	last := len(at) - 1
	typeName, name, _ := strings.Cut(at[last].Name, ".")
	seats := []seat{{home(at[:last].Then(addrs.Step{Symbol: addrs.Symbol{Name: "*." + name}, Key: at[last].Key}).String()), typeName}}
	var rest string
	for n, step := range slices.Backward(at) {
		// A block that gains count = 1 is still the same thing.
		if step.Key == addrs.IndexKey(0) {
			step.Key = addrs.Key{}
		}
		rest = step.String() + "." + rest
		seats = append(seats, seat{home(at[:n].String()), rest})
	}
	return seats
}

// A link leads from a home of an old object to a home of a new one.
type link struct {
	from, to home
	isModule bool
}

// homes has the destroyed and the created objects by their seats, and where the pairs so far have led them.
type homes struct {
	seats      map[*Object][]seat
	old, added map[home]map[string]*Object
	// remains has the module instances in which some object stays.
	remains map[home]bool

	// links is in the order of the pairs, and strongest has the best evidence of any pair that follows each.
	links     []link
	strongest map[link]evidence
	// left and entered have the two ends of all links.
	left, entered map[home]bool
}

func homesOf(change Change, staying []addrs.Address) *homes {
	h := &homes{
		seats: map[*Object][]seat{}, remains: map[home]bool{},
		strongest: map[link]evidence{}, left: map[home]bool{}, entered: map[home]bool{},
	}
	h.old, h.added = h.seat(change.Destroyed), h.seat(change.Created)
	h.remains[""] = true
	for _, at := range staying {
		for n := 1; n < len(at); n++ {
			h.remains[home(at[:n].String())] = true
		}
	}
	return h
}

func (h *homes) seat(objects []*Object) map[home]map[string]*Object {
	seated := map[home]map[string]*Object{}
	for _, object := range objects {
		h.seats[object] = seatsOf(object.Address)
		for _, s := range h.seats[object] {
			if seated[s.home] == nil {
				seated[s.home] = map[string]*Object{}
			}
			seated[s.home][s.rest] = object
		}
	}
	return seated
}

// linksOf returns the homes that a pair leaves and enters, the innermost first.
func (h *homes) linksOf(pair Pair) []link {
	var links []link
	from, to := h.seats[pair.Old], h.seats[pair.New]
	for n := 0; n < min(len(from), len(to)) && from[n].home != to[n].home; n++ {
		links = append(links, link{from[n].home, to[n].home, n > 0})
	}
	return links
}

// follow records the links of a new pair.
func (h *homes) follow(pair Pair, rests evidence) {
	for _, l := range h.linksOf(pair) {
		if h.strongest[l] == noEvidence {
			h.links = append(h.links, l)
		}
		h.strongest[l], h.left[l.from], h.entered[l.to] = max(h.strongest[l], rests), true, true
	}
}

// counterparts returns the objects that have the same seat at both ends of a link.
func (h *homes) counterparts(l link) []Pair {
	old, added := h.old[l.from], h.added[l.to]
	fewer := old
	if len(added) < len(old) {
		fewer = added
	}
	var pairs []Pair
	for rest := range fewer {
		if old[rest] != nil && added[rest] != nil {
			pairs = append(pairs, Pair{old[rest], added[rest]})
		}
	}
	return pairs
}

// backing returns the best evidence of the siblings that go the way of two counterparts.
func (h *homes) backing(pair Pair) evidence {
	best := noEvidence
	for n, l := range h.linksOf(pair) {
		if h.seats[pair.Old][n].rest == h.seats[pair.New][n].rest {
			best = max(best, h.strongest[l])
		}
	}
	return best
}

// siblingsGoElsewhere reports whether the other objects of a module instance have pairs, and none goes along with
// this one. The innermost instance with any pairs decides. One that remains has not moved, and says nothing.
func (h *homes) siblingsGoElsewhere(pair Pair) bool {
	for _, l := range h.linksOf(pair) {
		if !l.isModule {
			continue
		}
		if h.strongest[l] != noEvidence {
			return false
		}
		if h.left[l.from] && !h.remains[l.from] || h.entered[l.to] && !h.remains[l.to] {
			return true
		}
	}
	return false
}

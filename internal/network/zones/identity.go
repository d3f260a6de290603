package zones

import (
	"cmp"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// A relation says whether two zones are the same.
type relation int

const (
	different relation = iota
	// unsure is for a name and an ID that nothing maps to each other.
	unsure
	same
)

const mappingAdvice = "AWS maps names to IDs for each account. " +
	"Use IDs throughout, give available as a map of name to ID, or add an aws block to the provider."

func compare(a, b catalog.Zone) relation {
	var equal bool
	switch {
	case a.ID != "" && b.ID != "":
		equal = a.ID == b.ID
	case a.Name != "" && b.Name != "":
		equal = a.Name == b.Name
	case a.Local == b.Local && !a.Malformed && !b.Malformed && textOf(a, byID) != "" && textOf(b, byID) != "":
		return unsure
	}
	if equal {
		return same
	}
	return different
}

// closest returns the strongest relation of a zone to any of some others.
func closest(zone catalog.Zone, others []catalog.Zone) relation {
	found := different
	for _, other := range others {
		found = max(found, compare(zone, other))
	}
	return found
}

func hasText(zone catalog.Zone, text string) bool {
	return text != "" && (zone.Name == text || zone.ID == text)
}

// isDown reports whether EC2 gives a zone a state in which it takes no new resources.
func isDown(zone catalog.Zone) bool {
	return zone.State != "" && zone.State != catalog.StateConstrained && zone.State != catalog.StateInformation
}

func usable(zone catalog.Zone) bool { return !isDown(zone) && !zone.NotOptedIn }

// A spelling picks a zone's name or its ID, which may be empty.
type spelling func(catalog.Zone) string

func byID(zone catalog.Zone) string   { return zone.ID }
func byName(zone catalog.Zone) string { return zone.Name }

// textOf spells a zone in the wanted way if it can, and else in the other.
func textOf(zone catalog.Zone, wanted spelling) string {
	return cmp.Or(wanted(zone), zone.ID, zone.Name)
}

func (p *planner) spellingOf(text string) spelling {
	if zone, _ := p.identify(text); zone.ID == text && text != "" {
		return byID
	}
	return byName
}

// identify returns all that is known of the zone that a name or an ID stands for, and whether the source lists it.
// The source comes first, then the state, then the form of the text.
func (p *planner) identify(text string) (zone catalog.Zone, listed bool) {
	zone, remembered := p.stored.find(text)
	if !remembered {
		zone, _ = p.catalog.Parse(text)
	}
	return p.lookUp(text, zone)
}

// lookUp finds a name or an ID in the listing. zone is what is known of it otherwise.
func (p *planner) lookUp(text string, zone catalog.Zone) (found catalog.Zone, listed bool) {
	index := slices.IndexFunc(p.listing.zones, func(listed catalog.Zone) bool { return hasText(listed, text) })
	if index < 0 {
		// A list of names can still confirm an ID whose name is in state, and the other way round.
		index = slices.IndexFunc(p.listing.zones, func(listed catalog.Zone) bool {
			otherSpelling := listed.ID == "" && zone.ID == text || listed.Name == "" && zone.Name == text
			return p.listing.source.V == SourceGiven && otherSpelling && compare(listed, zone) == same
		})
	}
	if index < 0 {
		_, wellFormed := p.catalog.Parse(text)
		zone.Malformed = !wellFormed
		return zone, false
	}
	found = p.listing.zones[index]
	found.ID, found.Name = cmp.Or(found.ID, zone.ID), cmp.Or(found.Name, zone.Name)
	return found, true
}

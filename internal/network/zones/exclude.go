package zones

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// An exclusion is an entry of exclude that may stand for a zone of this region.
type exclusion struct {
	catalog.Zone

	text string
	at   Place
}

// readExclusions refuses a mistyped entry, which would exclude nothing. One list can serve many regions
// and accounts, so it lets an entry be that is of another region, or that the account happens to lack.
func (p *planner) readExclusions() []exclusion {
	var exclusions []exclusion
	for i, entry := range p.Exclude.V {
		if !entry.Set {
			continue
		}
		at, text := element("exclude", i), entry.V
		// What the state knows of an excluded zone is gone after this plan, so the judgement must not rest on it.
		parsed, _ := p.catalog.Parse(text)
		zone, listed := p.lookUp(text, parsed)
		_, inState := p.held.find(text)

		switch summary, remedy, miswritten := p.describeMiswriting(text); {
		case listed || inState:
		case miswritten:
			p.report(Failure, at, summary, remedy)
			continue
		case p.otherRegion(text) != "":
			continue
		case len(p.listing.zones) == 0 || p.heardOf(text):
		case p.listing.source.V != SourceGiven:
			summary, details := p.describeUnknown(text)
			p.report(Failure, at, summary, details...)
			continue
		case !p.listedOtherwise(text, zone):
			// The caller's list may lack a zone for a while, and nothing tells that from a mistake.
			p.report(Warning, at, quote(text)+` is not in "available", so it excludes nothing`, didYouMean(text, p.listing.allTexts()))
			continue
		}
		exclusions = append(exclusions, exclusion{Zone: zone, text: text, at: at})
	}
	return exclusions
}

// heardOf reports whether the catalogue has a zone, if only as one that a service bars.
func (p *planner) heardOf(text string) bool {
	for _, service := range catalog.Services() {
		if service.Bars(text) {
			return true
		}
	}
	zones := p.catalog.Regions[p.catalog.RegionOf(text)]
	return slices.ContainsFunc(zones, func(zone catalog.Zone) bool { return answersTo(zone, text) })
}

func (p *planner) excluded(zone catalog.Zone) relation {
	found := different
	for _, exclusion := range p.exclusions {
		found = max(found, compare(zone, exclusion.Zone))
	}
	return found
}

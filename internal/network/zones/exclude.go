package zones

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// An exclusion is an entry of exclude.
type exclusion struct {
	catalog.Zone

	text string
	at   cty.Path
}

// readExclusions checks and identifies the known entries of exclude.
func (p *planner) readExclusions() []exclusion {
	var exclusions []exclusion
	for i, entry := range p.Exclude.V {
		if !entry.Set {
			continue
		}
		at, text := element("exclude", i), entry.V
		// The state forgets an excluded zone after this plan, so its stored name and ID must not be used here.
		parsed, _ := p.catalog.Parse(text)
		zone, listed := p.lookUp(text, parsed)
		if !listed && !p.checkUnlistedExclusion(at, text, zone) {
			// It still excludes its own text, so that the selection is the same whether or not that is in state.
			zone.Malformed = true
		}
		exclusions = append(exclusions, exclusion{Zone: zone, text: text, at: at})
	}
	return exclusions
}

// checkUnlistedExclusion fails a mistyped entry, and reports whether the entry may be a zone of this region.
// One list can serve many regions and accounts, so a zone of another region is no mistake, nor one that the account lacks.
func (p *planner) checkUnlistedExclusion(at cty.Path, text string, zone catalog.Zone) bool {
	// exclude is the way to replace a chosen zone, however that is spelled. The entry stays valid once the zone is gone.
	if _, inState := p.stored.find(text); inState && !p.Zones.Set {
		return true
	}
	accepted := slices.Contains(p.stored.acceptedExclusions, text)

	switch summary, remedy, misspelled := p.describeMisspelling(text); {
	case misspelled && !accepted:
		p.fail(CodeUnknownZone, at, summary, remedy)
	case p.otherRegion(text) != "":
	case len(p.listing.zones) == 0 || p.inCatalog(text) || p.listedOtherwise(text, zone):
		return true
	case p.listing.source.V == SourceGiven:
		// The caller's list may lack a zone for a while, which cannot be told from a mistake.
		p.warn(CodeUnknownZone, at, quote(text)+` is not in "available", so it excludes nothing`,
			diag.DidYouMean(text, p.listing.texts(func(catalog.Zone) bool { return true })))
	case !accepted:
		summary, details := p.describeUnknown(text)
		p.fail(CodeUnknownZone, at, summary, details...)
	}
	return false
}

// inCatalog reports whether the catalog has a zone, if only as one that a service bars.
func (p *planner) inCatalog(text string) bool {
	for _, service := range catalog.Services() {
		if service.Bars(text) {
			return true
		}
	}
	zones := p.catalog.Regions[p.catalog.RegionOf(text)]
	return slices.ContainsFunc(zones, func(zone catalog.Zone) bool { return hasText(zone, text) })
}

func (p *planner) excluded(zone catalog.Zone) relation {
	found := different
	for _, exclusion := range p.exclusions {
		found = max(found, compare(zone, exclusion.Zone))
	}
	return found
}

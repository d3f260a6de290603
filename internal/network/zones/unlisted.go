package zones

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// texts returns the IDs and then the names of the zones that pass a test.
func (l *listing) texts(test func(catalog.Zone) bool) []string {
	return slices.Concat(l.spell(byID, test), l.spell(byName, test))
}

// maySuggest leaves out a zone that many accounts cannot use.
func maySuggest(zone catalog.Zone) bool { return !zone.Constrained }

// describeMisspelling explains a zone that is wrapped or in the wrong case.
func (p *planner) describeMisspelling(text string) (summary, remedy string, misspelled bool) {
	if summary, remedy, wrapped := describeWrapping(text); wrapped {
		return summary, remedy, true
	}
	var known []string
	for _, zone := range p.listing.zones {
		known = append(known, zone.ID, zone.Name)
	}
	if _, wellFormed := p.catalog.Parse(strings.ToLower(text)); wellFormed && !p.mayBeGiven() {
		known = append(known, strings.ToLower(text))
	}
	for _, right := range known {
		if right != text && strings.EqualFold(right, text) {
			summary, remedy = describeCase(text, right)
			return summary, remedy, true
		}
	}
	return "", "", false
}

// otherRegion returns the region of an unlisted zone, if it is known not to be this one.
func (p *planner) otherRegion(text string) string {
	region := p.catalog.RegionOf(text)
	if p.listing.region == "" || region == p.listing.region || p.listing.pending && p.mayBeGiven() {
		return ""
	}
	return region
}

// listedOtherwise reports whether available could list an unlisted zone under its other spelling.
func (p *planner) listedOtherwise(text string, zone catalog.Zone) bool {
	_, wellFormed := p.catalog.Parse(text)
	return p.listing.source.V == SourceGiven && wellFormed && closest(zone, p.listing.zones) == unsure
}

func (p *planner) describeUnknown(text string) (summary string, details []string) {
	summary = fmt.Sprintf("%s is not an availability zone of %s", quote(text), p.region)
	var origin string
	switch p.listing.source.V {
	case SourceGiven:
		summary = quote(text) + ` is not in "available"`
	case SourceAWS:
		origin = "These are the zones that EC2 lists for this account."
	case SourceCatalog:
		origin = p.catalogNote("zone")
	}
	return summary, []string{diag.DidYouMean(text, p.listing.texts(maySuggest)), p.validZones(text), origin}
}

// validZones lists the zones in the spelling of a text, or in both if its form does not tell.
func (p *planner) validZones(text string) string {
	parsed, wellFormed := p.catalog.Parse(text)
	valid := func(zone catalog.Zone) bool {
		return maySuggest(zone) && (!zone.Local || parsed.Local || p.IncludeLocalZones.V)
	}
	ids, names := p.listing.spell(byID, valid), p.listing.spell(byName, valid)
	switch {
	case len(ids) == 0:
		return ""
	case parsed.ID != "" || slices.Equal(ids, names):
		return "Valid zones: " + enumerate(ids) + "."
	case wellFormed:
		return "Valid zones: " + enumerate(names) + "."
	default:
		return "Valid zones: " + enumerate(ids) + ".\nBy name: " + enumerate(names) + "."
	}
}

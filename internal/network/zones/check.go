package zones

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

const (
	// The engines plan a -replace as an update first, and a failure stops them there. So exclude is the way out.
	stickyAdvice = "Guard chose this zone earlier and does not move it by itself. Put it in exclude to have it replaced in place."
	preferAdvice = "Correct prefer. If the zone is in state already, put it in exclude to have it replaced in place."
	outageAdvice = "It is in state, so it stays and nothing moves. New resources in it may fail."
)

// A pickedZone is a pick that may be a real zone.
type pickedZone struct {
	catalog.Zone

	pick pick
}

// check reports all that is known to be wrong with a selection, whether it was given or chosen.
func (p *planner) check(picks []pick) {
	var zones []pickedZone
	for _, pick := range picks {
		if !pick.text.Set {
			continue
		}
		zone, listed := p.identify(pick.text.V)
		if !listed && !p.checkUnlisted(pick, zone) {
			continue
		}
		if first := slices.IndexFunc(zones, func(earlier pickedZone) bool { return compare(zone, earlier.Zone) == same }); first >= 0 {
			p.reportTwice(zones[first].pick, pick)
			continue
		}
		p.checkZone(pick, zone, listed)
		zones = append(zones, pickedZone{Zone: zone, pick: pick})
	}
	// Without a listing, nothing says whether the source maps names to IDs.
	if len(p.listing.zones) > 0 {
		p.checkUnmapped(zones)
	}
	p.checkUsualCount(zones)
	p.checkSize(picks)
}

// checkSize checks that zones has at least size elements.
func (p *planner) checkSize(picks []pick) {
	if !p.Zones.Set || len(picks) >= p.Size.V {
		return
	}
	var first string
	if len(picks) > 0 {
		first = picks[0].text.V
	}
	p.fail(CodeNotEnoughZones, cty.GetAttrPath("zones"),
		fmt.Sprintf("zones has %s, but size asks for at least %d", diag.Count(len(picks), "zone"), p.Size.V),
		"Add zones, or set zones to null to have guard choose.", p.alternatives(first))
}

// checkUsualCount warns of more zone names than most accounts have, where the catalog cannot tell which one they lack.
func (p *planner) checkUsualCount(zones []pickedZone) {
	if p.listing.source.V != SourceCatalog || len(p.listing.zones) == 0 {
		return
	}
	usual := p.listing.spell(byID, func(zone catalog.Zone) bool { return !zone.Local && !zone.Constrained })
	var names []pick
	for _, zone := range zones {
		if zone.ID == "" && !zone.Local && !zone.Constrained {
			names = append(names, zone.pick)
		}
	}
	if len(names) > len(usual) {
		p.warn(CodeLimitedZone, names[len(usual)].at,
			fmt.Sprintf("Most AWS accounts have only %d of these %d zones in %s", len(usual), len(names), p.region),
			"Which name is missing differs between accounts. To check this account, add an aws block to the provider.",
			"Most accounts have these IDs: "+enumerate(usual)+".")
	}
}

func (p *planner) failPick(code diag.Code, pick pick, summary string, details ...string) {
	// The advice does not depend on the state, or failures would change on the plan after a tolerated one.
	switch {
	case p.Zones.Set:
	case slices.Contains(p.Prefer.V, pick.text):
		details = append(details, preferAdvice)
	default:
		details = append(details, stickyAdvice)
	}
	p.fail(code, pick.at, summary, details...)
}

// checkUnlisted checks a zone that the source has not listed, and reports whether it may still exist.
func (p *planner) checkUnlisted(pick pick, zone catalog.Zone) bool {
	text := pick.text.V
	switch summary, remedy, misspelled := p.describeMisspelling(text); {
	case misspelled:
		p.failPick(CodeUnknownZone, pick, summary, remedy)
	case p.otherRegion(text) != "":
		p.failPick(CodeUnknownZone, pick,
			fmt.Sprintf("%s belongs to the region %s, not to %s",
				quote(text), p.otherRegion(text), p.listing.region), p.validZones(text))
	case len(p.listing.zones) == 0:
		return true
	case p.listedOtherwise(text, zone):
		p.fail(CodeZonesNotChecked, pick.at, fmt.Sprintf(`Guard could not check whether %s is in "available"`, quote(text)),
			"One has names where the other has IDs, and AWS maps them for each account. Give available as a map of name to ID.")
	case p.stored.verified(zone):
		p.warn(CodeZoneOutage, pick.at, fmt.Sprintf("%s is no longer listed in %s", quote(text), p.where()),
			outageAdvice, p.outageRemedy(pick))
		return true
	default:
		summary, details := p.describeUnknown(text)
		p.failPick(CodeUnknownZone, pick, summary, details...)
	}
	return false
}

func (p *planner) outageRemedy(pick pick) string {
	if p.Zones.Set {
		return p.alternatives(pick.text.V)
	}
	return "To stop using it, put it in exclude."
}

func (p *planner) reportTwice(first, second pick) {
	summary := quote(second.text.V) + " is listed twice"
	if first.text != second.text {
		summary = fmt.Sprintf("%s is listed twice: it is the same zone as %s", quote(second.text.V), quote(first.text.V))
	}
	p.failPick(CodeRepeatedZone, second, summary, "Name each zone once.")
}

func (p *planner) checkZone(pick pick, zone catalog.Zone, listed bool) {
	text := quote(pick.text.V)
	for _, obstacle := range p.obstacles(zone, listed) {
		if obstacle.outage && p.stored.verified(zone) {
			p.warn(CodeZoneOutage, pick.at, text+" "+obstacle.cause, outageAdvice, p.outageRemedy(pick))
		} else {
			p.failPick(CodeUnsuitableZone, pick, text+" "+obstacle.cause, obstacle.remedy, p.alternatives(pick.text.V))
		}
	}
	switch {
	case zone.State == catalog.StateInformation:
		p.warn(CodeLimitedZone, pick.at, "EC2 has a notice about "+text,
			`It gives the zone's state as "information". Read the notice with aws ec2 describe-availability-zones.`)
	case zone.State == catalog.StateConstrained:
		p.warn(CodeLimitedZone, pick.at, text+" is a constrained zone",
			"EC2 reports that it may refuse new resources there.", p.alternatives(pick.text.V))
	case zone.Constrained:
		p.warn(CodeLimitedZone, pick.at, text+" is a constrained zone",
			"Newer AWS accounts cannot use it. To check this account, add an aws block to the provider.", p.alternatives(pick.text.V))
	}
	if was, found := p.stored.find(pick.text.V); found && was.ID != "" && was.Name != "" && (was.ID != zone.ID || was.Name != zone.Name) {
		p.warn(CodeZoneRemapped, pick.at, fmt.Sprintf("%s is mapped differently than in state", text),
			fmt.Sprintf("%s was %s, and now %s is %s. AWS maps names to IDs for each account, so check that this is the right one.", was.Name, was.ID, zone.Name, zone.ID))
	}
}

// checkUnmapped reports what cannot be checked because the source does not map names to IDs.
func (p *planner) checkUnmapped(zones []pickedZone) {
	textsWhere := func(test func(catalog.Zone) bool) []string {
		var texts []string
		for _, zone := range zones {
			if test(zone.Zone) {
				texts = append(texts, quote(zone.pick.text.V))
			}
		}
		return texts
	}
	unsureOf := func(other catalog.Zone) []string {
		return textsWhere(func(zone catalog.Zone) bool { return compare(zone, other) == unsure })
	}

	for _, zone := range zones {
		if others := unsureOf(zone.Zone); zone.ID == "" && len(others) > 0 {
			p.fail(CodeZonesNotChecked, zone.pick.at,
				fmt.Sprintf("Guard could not check that %s is a different zone from %s",
					quote(zone.pick.text.V), enumerate(others)), mappingAdvice)
		}
	}
	for _, exclusion := range p.exclusions {
		if texts := unsureOf(exclusion.Zone); len(texts) > 0 {
			p.fail(CodeZonesNotChecked, exclusion.at,
				fmt.Sprintf("Guard could not check that the excluded %s is none of %s",
					quote(exclusion.text), enumerate(texts)), mappingAdvice)
		}
	}
	names := textsWhere(func(zone catalog.Zone) bool { return zone.ID == "" && !zone.Local })
	for i, name := range p.Services.V {
		if !name.Set || len(names) == 0 || p.Region.Unknown {
			continue
		}
		summary := fmt.Sprintf("Guard could not check %s for %s", enumerate(names), name.V)
		if barred := catalog.Services()[name.V].Barred[p.listing.region]; len(barred) > 0 {
			p.fail(CodeZonesNotChecked, element("services", i), summary,
				fmt.Sprintf("In %s, the service bars %s.", p.listing.region, enumerate(barred)), mappingAdvice)
		} else if p.listing.region == "" {
			p.fail(CodeZonesNotChecked, element("services", i), summary, "The region of these zones is not known. Set region.")
		}
	}
}

package zones

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

const (
	// The engines plan a -replace as an update first, and a failure stops them there. So exclude is the way out.
	stickyAdvice = "Guard chose this zone earlier and does not move it by itself. Put it in exclude to have it replaced in place."
	preferAdvice = "Correct prefer. If the zone is in state already, put it in exclude to have it replaced in place."
	outageAdvice = "It is in state, so it stays and nothing moves. New resources in it may fail."
)

// A judged zone is a pick that is not known to be a mistake of writing.
type judged struct {
	catalog.Zone

	pick   pick
	listed bool
}

// judge reports all that is known to be wrong with a selection, whether it was given or chosen.
func (p *planner) judge(picks []pick) {
	var zones []judged
	for _, pick := range picks {
		if !pick.text.Set {
			continue
		}
		zone, listed := p.identify(pick.text.V)
		if !listed && !p.judgeUnlisted(pick, zone) {
			continue
		}
		if first := slices.IndexFunc(zones, func(earlier judged) bool { return compare(zone, earlier.Zone) == same }); first >= 0 {
			p.reportTwice(zones[first].pick, pick)
			continue
		}
		p.judgeZone(pick, zone, listed)
		zones = append(zones, judged{Zone: zone, pick: pick, listed: listed})
	}
	// A zone in an outage is judged when it is back.
	p.judgeUnmapped(slices.DeleteFunc(zones, func(zone judged) bool { return !zone.listed }))
	if p.Zones.Set && len(picks) < p.Size.V {
		p.report(Failure, Place{Argument: "zones"}, fmt.Sprintf("zones has %s, but size asks for at least %d", countZones(len(picks)), p.Size.V),
			"Add zones, or set zones to null to have guard choose.", p.alternatives(picks[0].text.V))
	}
}

func (p *planner) refuse(pick pick, summary string, details ...string) {
	// The advice does not depend on the state, or failures would change on the plan after a tolerated one.
	switch {
	case p.Zones.Set:
	case slices.Contains(p.Prefer.V, pick.text):
		details = append(details, preferAdvice)
	default:
		details = append(details, stickyAdvice)
	}
	p.report(Failure, pick.at, summary, details...)
}

// judgeUnlisted judges a zone that the source has not listed, and reports whether it may exist all the same.
func (p *planner) judgeUnlisted(pick pick, zone catalog.Zone) bool {
	text := pick.text.V
	switch summary, remedy, miswritten := p.describeMiswriting(text); {
	case miswritten:
		p.refuse(pick, summary, remedy)
	case p.otherRegion(text) != "":
		p.refuse(pick, fmt.Sprintf("%s belongs to the region %s, not to %s", quote(text), p.otherRegion(text), p.listing.region), p.validZones(text))
	case len(p.listing.zones) == 0:
		return true
	case p.listedOtherwise(text, zone):
		p.report(Failure, pick.at, fmt.Sprintf(`Guard could not check whether %s is in "available"`, quote(text)),
			"One has names where the other has IDs, and AWS maps them for each account. Give available as a map of name to ID.")
	case p.held.verified(zone):
		p.report(Warning, pick.at, fmt.Sprintf("%s is no longer listed in %s", quote(text), p.where()), outageAdvice, p.wayOut(pick))
		return true
	default:
		summary, details := p.describeUnknown(text)
		p.refuse(pick, summary, details...)
	}
	return false
}

func (p *planner) wayOut(pick pick) string {
	if p.Zones.Set {
		return p.alternatives(pick.text.V)
	}
	return "To leave it, put it in exclude."
}

func (p *planner) reportTwice(first, second pick) {
	summary := quote(second.text.V) + " is listed twice"
	if first.text != second.text {
		summary = fmt.Sprintf("%s is listed twice: it is the same zone as %s", quote(second.text.V), quote(first.text.V))
	}
	p.refuse(second, summary, "Name each zone once.")
}

func (p *planner) judgeZone(pick pick, zone catalog.Zone, listed bool) {
	text := quote(pick.text.V)
	for _, obstacle := range p.obstacles(zone, listed) {
		if obstacle.outage && p.held.verified(zone) {
			p.report(Warning, pick.at, text+" "+obstacle.cause, outageAdvice, p.wayOut(pick))
		} else {
			p.refuse(pick, text+" "+obstacle.cause, obstacle.remedy, p.alternatives(pick.text.V))
		}
	}
	if zone.Constrained {
		p.report(Warning, pick.at, text+" is a constrained zone", "Newer AWS accounts cannot use it. To check this account, add an aws block to the provider.", p.alternatives(pick.text.V))
	}
	if was, found := p.held.find(pick.text.V); found && was.ID != "" && was.Name != "" && (was.ID != zone.ID || was.Name != zone.Name) {
		p.report(Warning, pick.at, fmt.Sprintf("%s is mapped differently than in state", text),
			fmt.Sprintf("%s was %s, and now %s is %s. AWS maps names to IDs for each account, so check that this is the right one.", was.Name, was.ID, zone.Name, zone.ID))
	}
}

// judgeUnmapped reports what cannot be checked because the source does not map names to IDs.
func (p *planner) judgeUnmapped(zones []judged) {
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
			p.report(Failure, zone.pick.at, fmt.Sprintf("Guard could not check that %s is another zone than %s", quote(zone.pick.text.V), enumerate(others)), mappingAdvice)
		}
	}
	for _, exclusion := range p.exclusions {
		if texts := unsureOf(exclusion.Zone); len(texts) > 0 {
			p.report(Failure, exclusion.at, fmt.Sprintf("Guard could not check that the excluded %s is none of %s", quote(exclusion.text), enumerate(texts)), mappingAdvice)
		}
	}
	names := textsWhere(func(zone catalog.Zone) bool { return zone.ID == "" && !zone.Local })
	for i, name := range p.Services.V {
		if !name.Set || len(names) == 0 || p.Region.Unknown {
			continue
		}
		summary := fmt.Sprintf("Guard could not check %s for %s", enumerate(names), name.V)
		if barred := catalog.Services()[name.V].Barred[p.listing.region]; len(barred) > 0 {
			p.report(Failure, element("services", i), summary, fmt.Sprintf("In %s, the service bars %s.", p.listing.region, enumerate(barred)), mappingAdvice)
		} else if p.listing.region == "" {
			p.report(Failure, element("services", i), summary, "Nothing tells which region these zones are in. Set region.")
		}
	}
}

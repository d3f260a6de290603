package zones

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// held is the selection in state, as long as cloud and region stay.
type held struct {
	zones []heldZone
	// all is set if it was chosen as all zones, which it then stays, whatever zones appear.
	all           bool
	instanceTypes []string
}

type heldZone struct {
	catalog.Zone

	text     string
	verified bool
}

// recall reads the state. While cloud or region is unknown, it takes them to stay.
func (p *planner) recall(prior *State) held {
	if prior == nil || p.Cloud.Set && p.Cloud != prior.Request.Cloud {
		return held{}
	}
	was, stored := prior.Request, prior.Selection
	selected, unverified := textsOf(stored.Selected), textsOf(stored.Unverified)

	priorRegion := canonicalRegion(was)
	if priorRegion == "" && len(selected) > 0 {
		priorRegion = p.catalog.RegionOf(selected[0]) // With available, a region is optional.
	}
	if p.region != "" && priorRegion != "" && p.region != priorRegion {
		return held{}
	}

	recalled := held{all: !was.Zones.Set && !was.Size.Set, instanceTypes: textsOf(was.InstanceTypes)}
	for i, text := range selected {
		zone, _ := p.catalog.Parse(text)
		if id, name := textAt(stored.IDs, i), textAt(stored.Names, i); id == text || name == text {
			zone.ID, zone.Name = id, name
		}
		recalled.zones = append(recalled.zones, heldZone{Zone: zone, text: text, verified: !slices.Contains(unverified, text)})
	}
	return recalled
}

func textAt(list List, index int) string {
	if index < len(list.V) {
		return list.V[index].V
	}
	return ""
}

func (h held) find(text string) (catalog.Zone, bool) {
	for _, zone := range h.zones {
		if answersTo(zone.Zone, text) {
			return zone.Zone, true
		}
	}
	return catalog.Zone{}, false
}

// verified reports whether a zone is in state and was usable once, so that its absence now is an outage and no mistake.
func (h held) verified(zone catalog.Zone) bool {
	return slices.ContainsFunc(h.zones, func(held heldZone) bool {
		return held.verified && (answersTo(zone, held.text) || compare(held.Zone, zone) == same)
	})
}

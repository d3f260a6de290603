package zones

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// stored is the selection in state. It is empty if cloud or region has changed.
type stored struct {
	zones []storedZone
	// all is set if every suitable zone was chosen. Such a selection does not grow when a zone appears.
	all bool
	// none is set if the selection is empty because the region had no zones.
	none          bool
	instanceTypes []string
	// acceptedExclusions are the entries of exclude that have passed a check against the current source.
	acceptedExclusions []string
}

type storedZone struct {
	catalog.Zone

	text string
	// verified is whether the source in state has listed the zone as usable, and sameSource whether it is still the source.
	verified, sameSource bool
}

// readState assumes that an unknown cloud or region does not change.
func (p *planner) readState(prior *State) stored {
	if prior == nil || p.Cloud.Set && p.Cloud != prior.Request.Cloud {
		return stored{}
	}
	was, selection, source := prior.Request, prior.Selection, p.source()
	selected, unverified := textsOf(selection.Selected), textsOf(selection.Unverified)

	priorRegion := was.canonicalRegion()
	if priorRegion == "" && len(selected) > 0 {
		priorRegion = p.catalog.RegionOf(selected[0]) // With available, a region is optional.
	}
	if p.region != "" && priorRegion != "" && p.region != priorRegion {
		return stored{}
	}

	read := stored{
		all:           !was.Zones.Set && !was.Size.Set && len(selected) > 0,
		none:          len(selected) == 0 && !isEmpty(was.Zones),
		instanceTypes: textsOf(was.InstanceTypes),
	}
	if prior.Passed && (source.Unknown || source == selection.Source) {
		read.acceptedExclusions = textsOf(was.Exclude)
	}
	for i, text := range selected {
		zone, _ := p.catalog.Parse(text)
		if id, name := textAt(selection.IDs, i), textAt(selection.Names, i); id == text || name == text {
			zone.ID, zone.Name = id, name
		}
		read.zones = append(read.zones, storedZone{
			Zone: zone, text: text, verified: !slices.Contains(unverified, text), sameSource: source == selection.Source,
		})
	}
	return read
}

func textAt(list List, index int) string {
	if index < len(list.V) {
		return list.V[index].V
	}
	return ""
}

func (s stored) find(text string) (catalog.Zone, bool) {
	for _, zone := range s.zones {
		if hasText(zone.Zone, text) {
			return zone.Zone, true
		}
	}
	return catalog.Zone{}, false
}

func (s storedZone) is(zone catalog.Zone) bool {
	return hasText(zone, s.text) || compare(s.Zone, zone) == same
}

// verified reports whether a zone is in state and the current source has listed it as usable before.
// Only then is its absence an outage rather than a mistake.
func (s stored) verified(zone catalog.Zone) bool {
	return slices.ContainsFunc(s.zones, func(stored storedZone) bool {
		return stored.verified && stored.sameSource && stored.is(zone)
	})
}

// checkPositions warns of each zone that stays selected at another position than in state.
func (p *planner) checkPositions(picks []pick) {
	zones := make([]catalog.Zone, len(picks))
	for i, pick := range picks {
		zones[i], _ = p.identify(pick.text.V)
	}
	for from, was := range p.stored.zones {
		to := slices.IndexFunc(zones, was.is)
		if to < 0 || from < len(zones) && was.is(zones[from]) {
			continue
		}
		at, cause := picks[to].at, "The order of zones has changed."
		if !p.Zones.Set {
			at, cause = cty.GetAttrPath("exclude"), "It takes the position of an excluded zone."
		}
		p.warn(CodeZoneMoved, at, fmt.Sprintf("%s moves from selected[%d] to selected[%d]", quote(picks[to].text.V), from, to),
			cause+" A subnet whose index or address range comes from that position will be replaced.",
			"To keep subnets where they are, allocate their ranges with guard_subnets, and create them with for_each.")
	}
}

// checkKept warns where the zones in state leave selected although no argument names them: because an argument is
// unknown, or because the cloud or the region is another, as it can be when one turns null.
func (p *planner) checkKept(prior *State, selected List) {
	if prior == nil || len(prior.Selection.Selected.V) == 0 || p.diagnostics.HasErrors() || p.listing.diagnostics.HasErrors() {
		return
	}
	was := enumerate(textsOf(prior.Selection.Selected))
	switch {
	case len(p.stored.zones) == 0 && !p.Zones.Set && !p.Zones.Unknown:
		p.warn(CodeZonesChosenAgain, nil, "Guard chooses the zones again, as the cloud or the region has changed",
			"The state has "+was+". Subnets in those zones will be replaced.",
			"A null cloud means aws, and a null region means the provider's aws_region. To keep the zones, restore both.")
	case len(p.stored.zones) > 0 && selected.Unknown:
		p.warn(CodeZonesUndecided, nil, "selected is unknown, although zones are in state",
			"The state has "+was+". A subnet whose zone is unknown is replaced, even if the zone then stays.",
			"Give zones, size, exclude, region and cloud values that are known during plan.")
	}
}

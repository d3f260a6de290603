package zones

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// selectsNone reports whether allow_none makes the selection empty. That is unknown while the region may have no zones.
func (p *planner) selectsNone() Value[bool] {
	// An empty listing must not take away zones that are in use.
	inUse := !p.locationUnknown() && slices.ContainsFunc(p.stored.zones, func(zone storedZone) bool { return zone.verified })
	certain := p.listing.noZones && !inUse || p.stored.none && !p.locationUnknown()
	possible := p.listing.pending && p.listing.source.V != SourceAWS && !inUse

	switch {
	case !p.mayAllowNone():
		return Known(false)
	case isEmpty(p.Zones) || certain && p.AllowNone.V:
		return Known(true)
	case certain || possible:
		return Unknown[bool]()
	default:
		return Known(false)
	}
}

func (p *planner) mayAllowNone() bool { return p.AllowNone.V || p.AllowNone.Unknown }

// selectNone returns the empty selection. Like any other, it does not change when a zone appears.
func (p *planner) selectNone() Selection {
	switch {
	case len(p.listing.zones) == 0:
	case isEmpty(p.Zones):
		p.checkSize(nil)
	default:
		p.warn(CodeZonesUnused, cty.GetAttrPath("allow_none"), "selected stays empty, although "+p.where()+" now has zones",
			"Adding zones could replace the resources that were created without any. "+
				"To use them, plan with -replace for this resource.")
	}
	empty := Known([]Value[string]{})
	return Selection{Selected: empty, IDs: empty, Names: empty, Unverified: empty}
}

// reportNoZones reports a source that lists no zones, where allow_none does not apply.
func (p *planner) reportNoZones() {
	remedy := "To accept that and get an empty selection, set allow_none = true."
	if p.AllowNone.V {
		remedy = "allow_none does not remove zones that are in state. To remove them, set zones = []."
	}
	if p.listing.source.V == SourceGiven {
		p.listing.fail(CodeNotEnoughZones, cty.GetAttrPath("available"), "available is empty",
			"Give it at least one zone, or set it to null to have guard look the zones up.", remedy)
	} else {
		p.listing.fail(CodeNotEnoughZones, p.regionPath(), p.region+" has no availability zones", remedy, p.catalogNote("zone"))
	}
}

package zones

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// A planner is one run of Plan.
type planner struct {
	Request
	reporter

	catalog *catalog.Catalog
	// region is Region in the catalog's spelling.
	region     string
	stored     stored
	listing    listing
	exclusions []exclusion
	// suitable caches which listed zones to suggest, because every failure names them.
	suitable map[catalog.Zone]bool
}

// A pick is one position of the selection.
type pick struct {
	// text is the zone's name or ID, as selected has it.
	text Value[string]
	at   cty.Path
}

// Plan checks the zones that a request gives, or chooses some. prior is nil for a new resource.
func Plan(ctx context.Context, request Request, prior *State) Result {
	p := &planner{Request: request, catalog: catalog.Of(request.Cloud.V), region: request.canonicalRegion()}
	if p.checkArguments(); len(p.diagnostics) > 0 {
		return Result{Selection: unknownSelection(), Diagnostics: p.diagnostics, Pending: true}
	}
	p.stored = p.readState(prior)
	p.listing = p.list(ctx)
	p.exclusions = p.readExclusions()

	selection := p.selectZones()
	selection.Source = p.listing.source
	p.checkKept(prior, selection.Selected)
	return Result{Selection: selection, Diagnostics: slices.Concat(p.listing.diagnostics, p.diagnostics), Pending: p.pending()}
}

func (p *planner) selectZones() Selection {
	switch none := p.selectsNone(); {
	case none.Unknown:
		return unknownSelection()
	case none.V:
		return p.selectNone()
	case p.listing.noZones:
		p.reportNoZones()
	}
	picks := p.given()
	if !p.Zones.Set && !p.Zones.Unknown {
		picks = p.choose()
	}
	p.check(picks)
	p.checkPositions(picks)
	return p.selection(picks)
}

func (p *planner) given() []pick {
	var picks []pick
	for i, zone := range p.Zones.V {
		picks = append(picks, pick{text: zone, at: element("zones", i)})
	}
	return picks
}

func (p *planner) locationUnknown() bool { return p.Cloud.Unknown || p.Region.Unknown }

// criteriaKnown reports whether it is known which zones are suitable, apart from exclude.
func (p *planner) criteriaKnown() bool {
	return !p.listing.pending && whollyKnown(p.Services) && whollyKnown(p.InstanceTypes) && !p.IncludeLocalZones.Unknown
}

func (p *planner) pending() bool {
	return p.locationUnknown() || !p.criteriaKnown() || p.Size.Unknown || p.AllowNone.Unknown ||
		!whollyKnown(p.Zones) || !whollyKnown(p.Exclude) || !whollyKnown(p.Prefer)
}

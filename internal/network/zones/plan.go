package zones

import (
	"context"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// A planner is one run of Plan.
type planner struct {
	Request

	catalog *catalog.Catalog
	// region is Region in the catalogue's spelling.
	region     string
	held       held
	listing    listing
	exclusions []exclusion
	// fit remembers which listed zones to advise, as every refusal names them.
	fit      map[catalog.Zone]bool
	problems []Problem
}

// A pick is one position of the selection.
type pick struct {
	// text is the zone's name or ID, as selected has it.
	text Value[string]
	at   Place
}

// Plan judges the zones that a request gives, or chooses some. prior is nil for a new resource.
func Plan(ctx context.Context, request Request, prior *State) Result {
	p := &planner{Request: request, catalog: catalogOf(request.Cloud.V), region: canonicalRegion(request)}
	if p.checkArguments(); len(p.problems) > 0 {
		return Result{Selection: unknownSelection(), Source: Unknown[Source](), Problems: p.problems, Pending: true}
	}
	p.held = p.recall(prior)
	p.listing = p.list(ctx)
	p.exclusions = p.readExclusions()

	picks := p.given()
	if !p.Zones.Set && !p.Zones.Unknown {
		picks = p.choose()
	}
	p.judge(picks)

	return Result{
		Selection: p.selection(picks),
		Source:    p.listing.source,
		Problems:  slices.Concat(p.listing.problems, p.problems),
		Pending:   p.pending(),
	}
}

func catalogOf(cloud Cloud) *catalog.Catalog {
	switch cloud {
	case AWS:
		return catalog.AWS()
	case GCP:
		return catalog.GCP()
	case Azure:
		return catalog.Azure()
	default:
		return &catalog.Catalog{}
	}
}

func (p *planner) given() []pick {
	var picks []pick
	for i, zone := range p.Zones.V {
		picks = append(picks, pick{text: zone, at: element("zones", i)})
	}
	return picks
}

func (p *planner) placeUnknown() bool { return p.Cloud.Unknown || p.Region.Unknown }

// criteriaKnown reports whether it is known which zones would do, apart from exclude.
func (p *planner) criteriaKnown() bool {
	return !p.listing.pending && whollyKnown(p.Services) && whollyKnown(p.InstanceTypes) && !p.IncludeLocalZones.Unknown
}

func (p *planner) pending() bool {
	return p.placeUnknown() || !p.criteriaKnown() || p.Size.Unknown || !whollyKnown(p.Zones) || !whollyKnown(p.Exclude) || !whollyKnown(p.Prefer)
}

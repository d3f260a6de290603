package zones

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// A listing is what the source says of the region.
type listing struct {
	reporter

	source Value[Source]
	// zones is empty while the listing is pending, and if it could not be read.
	zones   []catalog.Zone
	pending bool
	// noZones is set if the source says that the region has no zones.
	noZones bool
	// region is where the zones are, if that is known.
	region string
	// offerings has the IDs of the zones that offer each instance type. It is nil where they were not looked up.
	offerings map[string][]string
}

// mayBeGiven reports whether the zones are the caller's own, or may turn out to be. Those can be named anything.
func (p *planner) mayBeGiven() bool { return p.Available.Set || p.Available.Unknown }

func (p *planner) source() Value[Source] {
	switch {
	case p.Available.Set:
		return Known(SourceGiven)
	case p.Available.Unknown:
		return Unknown[Source]()
	case p.Cloud.Set && p.Cloud.V != AWS || !p.Live.Set && !p.Live.Unknown:
		return Known(SourceCatalog)
	case p.Cloud.Unknown || p.Live.Unknown:
		return Unknown[Source]()
	default:
		return Known(SourceAWS)
	}
}

func (p *planner) list(ctx context.Context) listing {
	l := listing{source: p.source(), region: p.region}
	wellSpelled := p.checkRegionSpelling(&l)
	switch {
	case l.source.Unknown || p.Cloud.Unknown || p.Region.Unknown && l.source.V != SourceGiven:
		l.pending = true
	case l.source.V == SourceGiven:
		p.listGiven(&l)
	case !wellSpelled:
	case l.source.V == SourceAWS:
		p.listLive(ctx, &l)
	default:
		p.listCatalog(&l)
	}
	if !wellSpelled && l.source.V != SourceGiven {
		l.region = ""
	}

	if instanceTypes := textsOf(p.InstanceTypes); len(instanceTypes) > 0 && l.source.Set && l.source.V != SourceAWS {
		remedy := "Only EC2 knows which zone offers what. Add an aws block to the provider, or remove instance_types."
		if p.Cloud.Set && p.Cloud.V != AWS {
			remedy = "Guard can look up the instance types of AWS only. Remove instance_types."
		} else if l.source.V == SourceGiven {
			remedy = "Only EC2 knows which zone offers what, and available replaces that lookup. " +
				"Remove available and give the provider an aws block, or remove instance_types."
		}
		l.fail(CodeZonesNotChecked, cty.GetAttrPath("instance_types"),
			"Guard could not check which zones offer "+enumerate(lists.Map(instanceTypes, quote)), remedy)
	}
	return l
}

func (p *planner) listGiven(l *listing) {
	if len(p.Available.V) == 0 {
		l.noZones = true
		return
	}
	for _, entry := range p.Available.V {
		zone, _ := p.catalog.Parse(entry.Text)
		if entry.ID != "" {
			zone.Name, zone.ID = entry.Text, entry.ID
		}
		if closest(zone, l.zones) != same {
			l.zones = append(l.zones, zone)
		} else if entry.ID != "" {
			l.fail(CodeRepeatedZone, cty.GetAttrPath("available"),
				fmt.Sprintf("available gives the ID %s to more than one name", quote(entry.ID)), "Each zone has an ID of its own.")
		}
	}
	l.region = cmp.Or(p.catalog.RegionOf(p.Available.V[0].Text), l.region)
}

func (p *planner) listCatalog(l *listing) {
	zones, found := p.catalog.Regions[p.region]
	switch {
	case !found:
		l.fail(CodeUnknownRegion, p.regionPath(), fmt.Sprintf("%s is not a region of %s", quote(p.Region.V), p.catalog.Title),
			p.regionOrigin(), p.regionHint(), "Valid regions: "+enumerate(p.catalog.RegionNames())+".", p.catalogNote("region"))
	case zones == nil:
		l.fail(CodeZonesNotChecked, p.regionPath(), "Guard could not check the zones of "+p.region,
			"The catalog has this region, but not its zones.", p.catalogNote("region"))
	case len(zones) == 0:
		l.noZones = true
	}
	l.zones = zones
}

func (p *planner) catalogNote(missing string) string {
	if p.catalogStandsIn {
		return fmt.Sprintf("This is from guard's catalog of %s.", p.catalog.AsOf)
	}
	note := fmt.Sprintf(`This is from guard's catalog of %s. For a newer %s, set "available"`, p.catalog.AsOf, missing)
	if p.Cloud.V == AWS {
		return note + ", or add an aws block to the provider."
	}
	return note + "."
}

func (p *planner) listLive(ctx context.Context, l *listing) {
	if !hostLabel().MatchString(p.region) {
		l.fail(CodeUnknownRegion, p.regionPath(), quote(p.region)+" is not a region of AWS",
			p.regionOrigin(), p.regionHint(), `A region is written like "us-east-1".`)
		return
	}
	if p.Live.V == nil {
		l.pending = true
		return
	}
	zones, err := p.Live.V.Zones(ctx, p.region)
	if err != nil || len(zones) == 0 {
		cause := "EC2 lists no zones there."
		if err != nil {
			cause = err.Error()
		}
		if _, found := p.catalog.Regions[p.region]; !found {
			cause += fmt.Sprintf("\nGuard's catalog of %s has no such region.", p.catalog.AsOf)
		}
		l.fail(CodeZonesNotChecked, p.regionPath(), "Guard could not check the zones of "+p.region, cause, p.regionHint())
		return
	}
	l.zones = zones

	if instanceTypes := textsOf(p.InstanceTypes); len(instanceTypes) > 0 {
		if l.offerings, err = p.Live.V.Offerings(ctx, p.region, instanceTypes); err != nil {
			l.fail(CodeZonesNotChecked, cty.GetAttrPath("instance_types"),
				fmt.Sprintf("Guard could not check which zones of %s offer %s",
					p.region, enumerate(lists.Map(instanceTypes, quote))), err.Error())
		}
	}
}

// spell returns, in order, the listed zones that pass a test and can be spelled in one way.
// If the source spells no zone that way, it takes the other.
func (l *listing) spell(wanted spelling, test func(catalog.Zone) bool) []string {
	possible := slices.ContainsFunc(l.zones, func(zone catalog.Zone) bool { return wanted(zone) != "" })
	var texts []string
	for _, zone := range l.zones {
		if (wanted(zone) != "" || !possible) && test(zone) {
			texts = append(texts, textOf(zone, wanted))
		}
	}
	slices.Sort(texts)
	return texts
}

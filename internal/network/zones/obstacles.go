package zones

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// An obstacle is a reason why a zone that exists is not suitable.
type obstacle struct {
	// cause completes a sentence that begins with the zone.
	cause  string
	remedy string
	// outage is set for what can happen to a zone in use, with no change to the configuration.
	outage bool
}

// obstacles returns every known reason not to use a zone.
func (p *planner) obstacles(zone catalog.Zone, listed bool) []obstacle {
	var found []obstacle
	if p.excluded(zone) == same {
		found = append(found, obstacle{cause: "is excluded", remedy: "Use another zone, or take it out of exclude."})
	}
	if zone.Local && !p.IncludeLocalZones.V && !p.IncludeLocalZones.Unknown {
		found = append(found, obstacle{
			cause:  "is a Local Zone or a Wavelength Zone",
			remedy: "Such zones offer few services. To allow them, set include_local_zones = true.",
		})
	}
	if zone.NotOptedIn {
		found = append(found, obstacle{
			cause:  "is not opted in to by this account",
			remedy: "Opt in to its group with aws ec2 modify-availability-zone-group, or use another zone.",
			outage: true,
		})
	}
	if isDown(zone) {
		found = append(found, obstacle{
			cause:  fmt.Sprintf("is not available: EC2 gives its state as %s", quote(zone.State)),
			remedy: "Use another zone, or wait until it is.",
			outage: true,
		})
	}
	for _, name := range distinct(p.Services) {
		if service := catalog.Services()[name]; service.Bars(zone.ID) {
			found = append(found, obstacle{
				cause:  "is barred for " + name,
				remedy: fmt.Sprintf("AWS does not allow %s in %s.", service.Title, zone.ID),
			})
		}
	}
	if p.listing.offerings == nil {
		return found
	}
	for _, instanceType := range distinct(p.InstanceTypes) {
		offering := p.listing.offerings[instanceType]
		if slices.Contains(offering, zone.ID) {
			continue
		}
		lack := obstacle{cause: "does not offer the instance type " + quote(instanceType), remedy: "Use another zone or another instance type."}
		if len(offering) == 0 {
			lack.remedy = fmt.Sprintf("No zone of %s offers it. Check its spelling.", p.region)
		}
		// A zone that is down may offer nothing. That is part of its outage, unless the type is new here.
		if listed && usable(zone) || p.stored.verified(zone) && !slices.Contains(p.stored.instanceTypes, instanceType) {
			found = append(found, lack)
		}
	}
	return found
}

func distinct(list List) []string {
	return slices.Compact(slices.Sorted(slices.Values(textsOf(list))))
}

// choosable reports whether guard would choose a listed zone that the user did not name.
func (p *planner) choosable(zone catalog.Zone) bool {
	return !zone.Constrained && !zone.OnRequest && len(p.obstacles(zone, true)) == 0
}

// alternatives names the suitable zones, spelled like text.
func (p *planner) alternatives(text string) string {
	if len(p.listing.zones) == 0 {
		return ""
	}
	if p.suitable == nil {
		p.suitable = map[catalog.Zone]bool{}
		for _, zone := range p.listing.zones {
			p.suitable[zone] = p.provablySuitable(zone)
		}
	}
	for _, wanted := range []spelling{p.spellingOf(text), byID} {
		if texts := p.listing.spell(wanted, func(zone catalog.Zone) bool { return p.suitable[zone] }); len(texts) > 0 {
			return "Suitable zones: " + enumerate(texts) + "."
		}
	}
	return fmt.Sprintf("No zone in %s is suitable.", p.where())
}

// provablySuitable is choosable, without the zones that would fail because nothing maps names to IDs.
func (p *planner) provablySuitable(zone catalog.Zone) bool {
	mayBeBarred := zone.ID == "" && slices.ContainsFunc(textsOf(p.Services), func(name string) bool {
		return len(catalog.Services()[name].Barred[p.listing.region]) > 0
	})
	return p.choosable(zone) && p.excluded(zone) == different && !mayBeBarred
}

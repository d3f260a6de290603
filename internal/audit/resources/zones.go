package resources

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// Zones finds zones that do not exist, or that most accounts lack.
var Zones = newRule("zones", "Finds zones that do not exist, or that most accounts lack.", (*checker).checkZones)

// A zoneIndex has the zones of one cloud that the catalog or the prior state shows to exist.
type zoneIndex struct {
	cloud   network.Cloud
	catalog *catalog.Catalog
	// regions has the regions of each zone. It has "" for a zone that the state has in a region that is not known.
	regions map[string]map[string]bool
	// limited has the zones that newer accounts lack, unless the state shows that this one has them.
	limited map[string]bool
}

func newZoneIndex(cloud network.Cloud, existing []*snapshot.Resource) *zoneIndex {
	index := &zoneIndex{
		cloud: cloud, catalog: catalog.Of(cloud), regions: map[string]map[string]bool{}, limited: map[string]bool{},
	}
	for region, listed := range index.catalog.Regions {
		for _, zone := range listed {
			index.add(zone.Name, region)
			index.add(zone.ID, region)
			if zone.Constrained {
				index.limited[cmp.Or(zone.Name, zone.ID)] = true
			}
		}
	}
	for _, r := range existing {
		if r.Cloud == cloud {
			index.addZonesOf(r)
		}
	}
	return index
}

func (z *zoneIndex) addZonesOf(existing *snapshot.Resource) {
	for _, row := range facts.ZoneRows()[z.cloud] {
		for _, zone := range zonesAt(existing, row) {
			z.add(zone.Text, cmp.Or(z.catalog.RegionOf(zone.Text), regionOf(existing, row.Region)))
			delete(z.limited, zone.Text)
		}
	}
}

func (z *zoneIndex) add(zone, region string) {
	if z.regions[zone] == nil {
		z.regions[zone] = map[string]bool{}
	}
	z.regions[zone][region] = true
}

func (c *checker) checkZones() {
	indexes := map[network.Cloud]func() *zoneIndex{}
	for cloud := range facts.ZoneRows() {
		// Many deployments name no zone at all, and need not read a catalog.
		indexes[cloud] = sync.OnceValue(func() *zoneIndex { return newZoneIndex(cloud, c.Before) })
	}
	for _, r := range c.After {
		if r.Cloud != "" && r.IsChanged() {
			c.checkZonesOf(r, indexes[r.Cloud])
		}
	}
}

func zonesAt(r *snapshot.Resource, row facts.ZoneRow) []snapshot.Field {
	if !row.AppliesTo(r.QualifiedType()) {
		return nil
	}
	found := r.Fields(row.Path)
	for i, zone := range found {
		// Google's provider takes the URL of a zone too.
		if r.Cloud == network.GCP && strings.Contains(zone.Text, "zones/") {
			found[i].Text = path.Base(zone.Text)
		}
	}
	return found
}

func (c *checker) checkZonesOf(r *snapshot.Resource, index func() *zoneIndex) {
	var anyKnown bool
	var pending []party
	for _, row := range facts.ZoneRows()[r.Cloud] {
		checked := map[string]bool{}
		for _, zone := range zonesAt(r, row) {
			// A zone that the block leaves to the cloud is unknown too, but cannot be wrong.
			if anyKnown = anyKnown || !zone.Unknown; zone.Unknown && r.Sets(row.Path) {
				pending = append(pending, argument(r, row.Path))
			}
			isRegion := row.OrRegion && hasRegionForm(zone.Text)
			if !zone.Unknown && !checked[zone.Text] && !isRegion {
				checked[zone.Text] = true
				c.checkZone(r, row, zone, index())
			}
		}
	}
	if len(pending) > 0 && !anyKnown {
		c.leaveUndecided(r, zones.CodeUnknownZone, because("the zone is not known until apply"), pending...)
	}
}

func (c *checker) checkZone(r *snapshot.Resource, row facts.ZoneRow, zone snapshot.Field, index *zoneIndex) {
	region, regions := regionOf(r, row.Region), index.regions[zone.Text]
	home := index.catalog.RegionOf(zone.Text)
	at, inRegion := party{r, row.Path, zone.Text}, argument(r, cmp.Or(row.Region, row.Path))
	if parsed, wellFormed := index.catalog.Parse(zone.Text); r.Cloud == network.AWS && wellFormed &&
		(parsed.ID != "") != row.TakesID() && r.Changes(row.Path) {
		c.report(describeMisplacedZone(r, row).Of("form", ""), at)
	}
	switch {
	case index.limited[zone.Text] && cmp.Or(region, home) == home:
		c.report(index.describeLimited(zone, home), at)
	case region != "" && (regions[region] || regions[""]) || row.Region == "" && len(regions) > 0:
	case !r.Changes(row.Path):
	case region == "" && len(regions) > 0:
		why := because("the zone exists, but the resource's region is not known")
		if r.Cloud == network.AWS {
			why.remedy = "Set region in the provider block."
		}
		c.leaveUndecided(r, zones.CodeUnknownZone, why, inRegion)
	case region != "" && index.catalog.Regions[region] == nil:
		c.leaveUndecided(r, zones.CodeUnknownZone, because("guard's catalog does not have the zones of the resource's region"))
	case region != "" && home != "" && home != region && !zone.Sensitive:
		c.report(diag.Errorf(zones.CodeUnknownZone, "The zone %s is not in %s\n"+
			"It belongs to %s. %s Use one of those, or change the resource's region.",
			zone.Text, region, home, index.describeZonesOf(region)),
			at, inRegion)
	case index.mayBeUnlisted(zone.Text, cmp.Or(region, home)):
		c.leaveUndecided(r, zones.CodeUnknownZone, because("guard's catalog does not list all zones of this kind"))
	default:
		c.report(index.describeUnknown(r, zone, region), at, inRegion)
	}
}

// describeMisplacedZone is for a zone's ID in an argument that takes a name, or the reverse.
func describeMisplacedZone(r *snapshot.Resource, row facts.ZoneRow) diag.Diagnostic {
	given, wanted, other := "ID", "name", row.Path+"_id"
	if row.TakesID() {
		given, wanted, other = "name", "ID", strings.TrimSuffix(row.Path, "_id")
	}
	remedy := fmt.Sprintf("Give the zone's %s, which data \"aws_availability_zone\" can look up.", wanted)
	if other != row.Path && r.Has(other) {
		remedy = fmt.Sprintf("Set %s instead, or give the zone's %s.", other, wanted)
	}
	return diag.Warningf(zones.CodeUnknownZone, "%s takes a zone's %s, and is given its %s\n"+
		"AWS does not take one for the other. %s", row.Path, wanted, given, remedy)
}

// mayBeUnlisted reports whether a zone is of a kind that the catalog lists in part, or not at all.
func (z *zoneIndex) mayBeUnlisted(text, region string) bool {
	// These are AWS's isolated partitions, and the sovereign clouds that use Google's provider.
	for _, prefix := range []string{"us-iso", "eu-iso", "u-"} {
		if region == "" && strings.HasPrefix(text, prefix) {
			return true
		}
	}
	parsed, wellFormed := z.catalog.Parse(text)
	// The name points to a region that is newer than the catalog, or is not public. Azure's numbers point to none.
	if wellFormed && region == "" && z.cloud != network.Azure {
		return true
	}
	if z.cloud != network.AWS {
		return false
	}
	if wellFormed {
		return region != "" && z.catalog.RegionOf(text) == region && (parsed.Local || z.catalog.Regions[region] == nil)
	}
	// A Dedicated Local Zone has a name of its own after that of its region.
	for name := range z.catalog.Regions {
		if rest, begins := strings.CutPrefix(text, name+"-"); begins && strings.Contains(rest, "-") {
			return region == "" || region == name
		}
	}
	return false
}

func (z *zoneIndex) describeUnknown(r *snapshot.Resource, zone snapshot.Field, region string) diag.Diagnostic {
	// Text that is not in the form of a zone or a region could be anything, even a password in the wrong argument.
	subject, tidied := "The zone", strings.ToLower(strings.TrimSpace(zone.Text))
	_, wellFormed := z.catalog.Parse(tidied)
	if _, isRegion := z.catalog.Regions[tidied]; (wellFormed || isRegion) && !zone.Sensitive {
		subject = fmt.Sprintf("The zone %q", zone.Text)
	}
	summary := fmt.Sprintf("%s does not exist in %s", subject, cmp.Or(region, z.catalog.Title))

	var details []string
	if !zone.Sensitive {
		isLimited := func(name string) bool { return z.limited[name] }
		usual := slices.DeleteFunc(slices.Sorted(maps.Keys(z.regions)), isLimited)
		if nearest, found := diag.Nearest(zone.Text, usual); found && !wellFormed {
			details = append(details, fmt.Sprintf("Did you mean %q?", nearest))
		}
		region = cmp.Or(region, z.catalog.RegionOf(tidied))
	}
	if region != "" {
		details = append(details, z.describeZonesOf(region))
	}
	details = append(details, describeCatalog(z.catalog, zones.CodeUnknownZone, r))
	return diag.Errorf(zones.CodeUnknownZone, "%s\n%s", summary, strings.Join(details, " "))
}

func (z *zoneIndex) describeLimited(zone snapshot.Field, region string) diag.Diagnostic {
	const cause = "The apply fails unless this account is old enough to have it."
	if zone.Sensitive {
		return diag.Warningf(zones.CodeLimitedZone, "Most AWS accounts lack this zone\n%s", cause)
	}
	return diag.Warningf(zones.CodeLimitedZone, "Most AWS accounts lack the zone %s\n%s %s",
		zone.Text, cause, z.describeZonesOf(region))
}

func (z *zoneIndex) describeZonesOf(region string) string {
	var names []string
	for _, zone := range z.catalog.Regions[region] {
		if zone.Name != "" && !zone.Local && !zone.OnRequest && !z.limited[zone.Name] {
			names = append(names, zone.Name)
		}
	}
	if len(names) == 0 {
		return "The region " + region + " has no zones, so leave the argument out or choose another region."
	}
	return "The zones of " + region + " are " + diag.Join(names, "and") + "."
}

func describeCatalog(used *catalog.Catalog, code diag.Code, r *snapshot.Resource) string {
	return fmt.Sprintf("Guard's catalog is from %s. If it is out of date, add -ignore %s:%s.",
		used.AsOf, code, r.At.Block())
}

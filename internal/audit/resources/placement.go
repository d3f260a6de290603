package resources

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// Placement finds subnets in too few zones, in one zone twice, or in a barred one.
var Placement = newRule("placement", "Finds subnets in too few zones, in one zone twice, or in a barred one.", (*checker).checkPlacements)

// A zoneName is a zone as one account names it. Another account can give the same name to another zone.
type zoneName struct{ account, name string }

// A member is a subnet of a resource, with as much of its zone as is known.
type member struct {
	subnet *snapshot.Resource
	name   zoneName
	id     string
	// shown is the zone for a message.
	shown string
}

// zoneKeys returns a key for each known spelling of the zone. Two subnets that share one are in the same zone.
func (m member) zoneKeys() []zoneName {
	var keys []zoneName
	if m.name.account != "" && m.name.name != "" {
		keys = append(keys, m.name)
	}
	if m.id != "" {
		keys = append(keys, zoneName{name: m.id})
	}
	return keys
}

// zonesOf returns the arguments that put some subnets in their zones.
func zonesOf(members []member) []party {
	var parties []party
	for _, m := range members {
		if !m.subnet.IsData() {
			parties = append(parties, arguments(m.subnet, "availability_zone", "availability_zone_id")...)
		}
	}
	return parties
}

// compareZones reports whether two subnets are in one zone, if their spellings can be compared.
func compareZones(a, b member) (same, certain bool) {
	switch {
	case a.subnet == b.subnet:
		return true, true
	case a.id != "" && b.id != "":
		return a.id == b.id, true
	case a.name.account != "" && a.name.account == b.name.account && a.name.name != "" && b.name.name != "":
		return a.name == b.name, true
	default:
		return false, false
	}
}

// A placer checks the subnets that AWS resources are placed in.
type placer struct {
	*checker

	subnets map[string]*snapshot.Resource
	zoneIDs map[zoneName]string
}

func (c *checker) checkPlacements() {
	p := &placer{checker: c, subnets: map[string]*snapshot.Resource{}, zoneIDs: map[zoneName]string{}}
	for _, r := range c.Before {
		p.learnZoneIDs(r)
	}
	for _, r := range c.After {
		if r.Type() != "aws_subnet" {
			continue
		}
		// A data source may not be read until apply, so a resource with the same ID knows more.
		if id := r.OwnField("id").Identity(); id != "" && (p.subnets[id] == nil || !r.IsData()) {
			p.subnets[id] = r
		}
	}
	for _, r := range c.After {
		if row, placed := facts.PlacementRows()[r.QualifiedType()]; placed && r.IsChanged() && !mayHoldAny(row.Unless, r) {
			p.check(r, row)
		}
	}
}

// learnZoneIDs notes which ID the account has for each zone name, as an existing subnet or a data source shows that.
func (p *placer) learnZoneIDs(r *snapshot.Resource) {
	var names, ids []snapshot.Field
	switch r.Type() {
	case "aws_subnet", "aws_default_subnet":
		names, ids = r.Fields("availability_zone"), r.Fields("availability_zone_id")
	case "aws_availability_zone":
		names, ids = r.Fields("name"), r.Fields("zone_id")
	case "aws_availability_zones":
		names, ids = r.Fields("names"), r.Fields("zone_ids")
	}
	if len(names) == 0 || len(names) != len(ids) || r.ProviderBlock().Account == "" {
		return
	}
	for i, name := range names {
		p.zoneIDs[zoneName{r.ProviderBlock().Account, name.Text}] = ids[i].Text
	}
}

func (p *placer) check(r *snapshot.Resource, row facts.PlacementRow) {
	path, ids := p.subnetIDs(r, row)
	if len(ids) == 0 {
		return
	}
	var members []member
	complete, seen := true, map[*snapshot.Resource]bool{}
	for _, id := range ids {
		if subnet := p.subnets[id.Identity()]; subnet == nil {
			complete = false
		} else if !seen[subnet] {
			seen[subnet], members = true, append(members, p.memberOf(subnet))
		}
	}
	if row.TwoZones && (row.TwoZonesIf == nil || holds(*row.TwoZonesIf, r)) {
		p.checkTwoZones(r, path, cmp.Or(row.TwoZonesTitle, row.Title), members, complete)
	}
	if row.OnePerZone && (len(ids) > 1 || ids[0].Unknown) {
		p.checkOnePerZone(r, path, row, members, complete)
	}
	if row.Service != "" && (row.ServiceIf == nil || holds(*row.ServiceIf, r)) {
		p.checkBarred(r, path, row, members, complete)
	}
}

// subnetIDs returns the one of a row's alternatives that the block sets, such as subnets or subnet_mapping. The
// provider computes the other, so in a plan that one is unknown or out of date.
func (p *placer) subnetIDs(r *snapshot.Resource, row facts.PlacementRow) (path string, ids []snapshot.Field) {
	for _, candidate := range row.Subnets {
		if !r.Changes(candidate) {
			continue
		}
		found := r.TracedFields(candidate)
		if len(ids) == 0 || slices.ContainsFunc(found, func(f snapshot.Field) bool { return !f.Unknown }) {
			path, ids = candidate, found
		}
		if len(ids) > 0 && r.Sets(candidate) && slices.ContainsFunc(ids, func(f snapshot.Field) bool { return !f.Unknown }) {
			break
		}
	}
	return path, ids
}

func (p *placer) memberOf(subnet *snapshot.Resource) member {
	name, id := subnet.Field("availability_zone"), subnet.Field("availability_zone_id")
	m := member{subnet: subnet, name: zoneName{subnet.ProviderBlock().Account, name.Text}, shown: cmp.Or(name.Shown(), id.Shown())}
	m.id = cmp.Or(id.Text, p.zoneIDs[m.name])
	return m
}

const (
	untracedSubnet = "a subnet is not in the plan, or its ID cannot be traced"
	unknownZones   = "the plan does not show which zone each subnet is in"
)

func (p *placer) checkTwoZones(r *snapshot.Resource, path, title string, members []member, complete bool) {
	allCertain := true
	for _, m := range members {
		same, certain := compareZones(members[0], m)
		if certain && !same || isAtEdge(m) {
			return
		}
		allCertain = allCertain && certain && !mayBeAtEdge(m)
	}
	switch {
	case !complete:
		p.leaveUndecided(r, CodeTooFewZones, untraced(untracedSubnet), argument(r, path))
	case !allCertain:
		p.leaveUndecided(r, CodeTooFewZones, because(unknownZones), append(zonesOf(members), argument(r, path))...)
	case len(members) == 1:
		p.report(diag.Errorf(CodeTooFewZones, "The subnets of %s must be in two zones\n"+
			"Its only subnet is %s. Add a subnet in another zone.", title, members[0].subnet.Address),
			argument(r, path), zonesOf(members)...)
	default:
		p.report(diag.Errorf(CodeTooFewZones, "The subnets of %s must be in two zones\n"+
			"Its %d subnets, such as %s, are all in %s. Add a subnet in another zone.",
			title, len(members), members[0].subnet.Address, members[0].shown),
			argument(r, path), zonesOf(members)...)
	}
}

// isAtEdge reports whether a subnet is on an Outpost, or in anything but an ordinary zone. One subnet is enough there.
func isAtEdge(m member) bool {
	text := cmp.Or(m.name.name, m.id)
	zone, wellFormed := catalog.AWS().Parse(text)
	return m.subnet.Field("outpost_arn").Text != "" || text != "" && (zone.Local || !wellFormed)
}

// mayBeAtEdge reports whether an unknown value could make isAtEdge true. A zone that AWS chooses is an ordinary one.
func mayBeAtEdge(m member) bool {
	subnet := m.subnet
	leftToAWS := subnet.IsDeclared() && !subnet.IsData() &&
		!subnet.Sets("availability_zone") && !subnet.Sets("availability_zone_id")
	return subnet.Field("outpost_arn").Unknown || m.name.name == "" && m.id == "" && !leftToAWS
}

func (p *placer) checkOnePerZone(r *snapshot.Resource, path string, row facts.PlacementRow, members []member, complete bool) {
	first, allCertain := map[zoneName]member{}, true
	for _, m := range members {
		for _, key := range m.zoneKeys() {
			if other, repeated := first[key]; repeated {
				p.report(diag.Errorf(zones.CodeRepeatedZone,
					"%s can have only one subnet in each zone\n%s and %s are both in %s. Remove one of them.",
					strings.ToUpper(row.Title[:1])+row.Title[1:], other.subnet.Address, m.subnet.Address, m.shown),
					argument(r, path), zonesOf([]member{m, other})...)
				return
			}
			first[key] = m
		}
		_, certain := compareZones(members[0], m)
		allCertain = allCertain && certain
	}
	if !complete {
		p.leaveUndecided(r, zones.CodeRepeatedZone, untraced(untracedSubnet), argument(r, path))
	} else if !allCertain {
		p.leaveUndecided(r, zones.CodeRepeatedZone, because(unknownZones), append(zonesOf(members), argument(r, path))...)
	}
}

func (p *placer) checkBarred(r *snapshot.Resource, path string, row facts.PlacementRow, members []member, complete bool) {
	service := catalog.Services()[row.Service]
	if region := regionOf(r, "region"); region != "" && len(service.Barred[region]) == 0 {
		return
	}
	// What an existing resource already has, AWS has accepted.
	accepted := map[string]bool{}
	if !r.IsNew() && r.Prior != nil {
		for _, id := range r.Prior.Fields(path) {
			accepted[id.Text] = true
		}
	}
	for _, m := range members {
		switch {
		case accepted[m.subnet.Field("id").Text]:
		case m.id == "":
			p.leaveUndecided(r, CodeBarredZone, because("AWS bars zones by ID, and the plan lacks the ID of a subnet's zone"),
				append(zonesOf([]member{m}), argument(r, path))...)
		case service.Bars(m.id):
			found := diag.Errorf(CodeBarredZone, "AWS does not support %s in %s\n"+
				"%s is in that zone. Use a subnet in another zone. %s",
				service.Title, m.shown, m.subnet.Address, describeCatalog(catalog.AWS(), CodeBarredZone, r))
			if row.BarredWarns {
				found.Severity = diag.Warning
			}
			p.report(found, argument(r, path), zonesOf([]member{m})...)
		}
	}
	if !complete {
		p.leaveUndecided(r, CodeBarredZone, untraced(untracedSubnet), argument(r, path))
	}
}

package plan

import (
	"cmp"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// A zoneName is a zone as one account names it. Another account can give the same name to another zone.
type zoneName struct{ account, name string }

// A member is a subnet of a resource, with as much of its zone as the plan shows.
type member struct {
	subnet *resource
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
	*auditor

	subnets map[string]*resource
	zoneIDs map[zoneName]string
}

func (a *auditor) checkPlacements() {
	p := &placer{auditor: a, subnets: map[string]*resource{}, zoneIDs: map[zoneName]string{}}
	for _, r := range a.before {
		p.learnZoneIDs(r)
	}
	for _, r := range a.after {
		if r.typeName != "aws_subnet" {
			continue
		}
		// A data source may not be read until apply, so a resource with the same ID knows more.
		if id := r.ownField("id").identity(); id != "" && (p.subnets[id] == nil || !r.isData()) {
			p.subnets[id] = r
		}
	}
	for _, r := range a.after {
		if row, placed := placementRows()[r.row()]; placed && r.isChanged() && !mayHoldAny(row.unless, r) {
			p.check(r, row)
		}
	}
}

func (p *placer) learnZoneIDs(r *resource) {
	var names, ids []field
	switch r.typeName {
	case "aws_subnet", "aws_default_subnet":
		names, ids = r.fields("availability_zone"), r.fields("availability_zone_id")
	case "aws_availability_zone":
		names, ids = r.fields("name"), r.fields("zone_id")
	case "aws_availability_zones":
		names, ids = r.fields("names"), r.fields("zone_ids")
	}
	if len(names) == 0 || len(names) != len(ids) || p.accountOf(r) == "" {
		return
	}
	for i, name := range names {
		p.zoneIDs[zoneName{p.accountOf(r), name.text}] = ids[i].text
	}
}

func (p *placer) check(r *resource, row placementRow) {
	path, ids := p.subnetIDs(r, row)
	if len(ids) == 0 {
		return
	}
	var members []member
	complete, seen := true, map[*resource]bool{}
	for _, id := range ids {
		if subnet := p.subnets[id.identity()]; subnet == nil {
			complete = false
		} else if !seen[subnet] {
			seen[subnet], members = true, append(members, p.memberOf(subnet))
		}
	}
	if row.twoZones && (row.twoZonesIf == nil || row.twoZonesIf.holds(r)) {
		p.checkTwoZones(r, path, cmp.Or(row.twoZonesTitle, row.title), members, complete)
	}
	if row.onePerZone && (len(ids) > 1 || ids[0].unknown) {
		p.checkOnePerZone(r, path, row, members, complete)
	}
	if row.service != "" && (row.serviceIf == nil || row.serviceIf.holds(r)) {
		p.checkBarred(r, path, row, members, complete)
	}
}

// subnetIDs returns the one of a row's alternatives that the plan sets. The provider computes the other, so that one
// is unknown or out of date.
func (p *placer) subnetIDs(r *resource, row placementRow) (path string, ids []field) {
	for _, candidate := range row.subnets {
		if !r.changes(candidate) {
			continue
		}
		found := p.tracer.fields(r, candidate)
		if len(ids) == 0 || slices.ContainsFunc(found, func(f field) bool { return !f.unknown }) {
			path, ids = candidate, found
		}
		if len(ids) > 0 && r.sets(candidate) && slices.ContainsFunc(ids, func(f field) bool { return !f.unknown }) {
			break
		}
	}
	return path, ids
}

func (p *placer) memberOf(subnet *resource) member {
	name, id := subnet.field("availability_zone"), subnet.field("availability_zone_id")
	m := member{subnet: subnet, name: zoneName{p.accountOf(subnet), name.text}, shown: cmp.Or(name.shown(), id.shown())}
	m.id = cmp.Or(id.text, p.zoneIDs[m.name])
	return m
}

const (
	untracedSubnet = "a subnet is not in the plan, or its ID cannot be traced"
	unknownZones   = "the plan does not show which zone each subnet is in"
)

func (p *placer) checkTwoZones(r *resource, path, title string, members []member, complete bool) {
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
		p.leaveUntraced(r, CodeTooFewZones, untracedSubnet)
	case !allCertain:
		p.leaveUndecided(r, CodeTooFewZones, unknownZones)
	case len(members) == 1:
		p.report(r, path, diag.Errorf(CodeTooFewZones, "The subnets of %s must be in two zones\n"+
			"Its only subnet is %s. Add a subnet in another zone.", title, members[0].subnet.address))
	default:
		p.report(r, path, diag.Errorf(CodeTooFewZones, "The subnets of %s must be in two zones\n"+
			"Its %d subnets, such as %s, are all in %s. Add a subnet in another zone.",
			title, len(members), members[0].subnet.address, members[0].shown))
	}
}

// isAtEdge reports whether a subnet is on an Outpost, or in anything but an ordinary zone. One subnet is enough there.
func isAtEdge(m member) bool {
	text := cmp.Or(m.name.name, m.id)
	zone, wellFormed := catalog.AWS().Parse(text)
	return m.subnet.field("outpost_arn").text != "" || text != "" && (zone.Local || !wellFormed)
}

func mayBeAtEdge(m member) bool {
	subnet := m.subnet
	leftToAWS := subnet.config != nil && !subnet.isData() &&
		!subnet.sets("availability_zone") && !subnet.sets("availability_zone_id")
	return subnet.field("outpost_arn").unknown || m.name.name == "" && m.id == "" && !leftToAWS
}

func (p *placer) checkOnePerZone(r *resource, path string, row placementRow, members []member, complete bool) {
	first, allCertain := map[zoneName]member{}, true
	for _, m := range members {
		for _, key := range m.zoneKeys() {
			if other, repeated := first[key]; repeated {
				p.report(r, path, diag.Errorf(zones.CodeRepeatedZone,
					"%s can have only one subnet in each zone\n%s and %s are both in %s. Remove one of them.",
					"A"+row.title[1:], other.subnet.address, m.subnet.address, m.shown))
				return
			}
			first[key] = m
		}
		_, certain := compareZones(members[0], m)
		allCertain = allCertain && certain
	}
	if !complete {
		p.leaveUntraced(r, zones.CodeRepeatedZone, untracedSubnet)
	} else if !allCertain {
		p.leaveUndecided(r, zones.CodeRepeatedZone, unknownZones)
	}
}

func (p *placer) checkBarred(r *resource, path string, row placementRow, members []member, complete bool) {
	service := catalog.Services()[row.service]
	if region := p.regionOf(r, "region"); region != "" && len(service.Barred[region]) == 0 {
		return
	}
	// What an existing resource already has, AWS has accepted.
	accepted := map[string]bool{}
	if !r.isNew() && r.prior != nil {
		for _, id := range r.prior.fields(path) {
			accepted[id.text] = true
		}
	}
	for _, m := range members {
		switch {
		case accepted[m.subnet.field("id").text]:
		case m.id == "":
			p.leaveUndecided(r, CodeBarredZone, "AWS bars zones by ID, and the plan lacks the ID of a subnet's zone")
		case service.Bars(m.id):
			found := diag.Errorf(CodeBarredZone, "AWS does not support %s in %s\n"+
				"%s is in that zone. Use a subnet in another zone. %s",
				service.Title, m.shown, m.subnet.address, describeCatalog(catalog.AWS(), CodeBarredZone, r))
			if row.barredWarns {
				found.Severity = diag.Warning
			}
			p.report(r, path, found)
		}
	}
	if !complete {
		p.leaveUntraced(r, CodeBarredZone, untracedSubnet)
	}
}

package subnets

import (
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

const nullIDsAdvice = "If zones is the ids or the names of a guard_availability_zones, which can be null, use its selected."

// checkZonesDropped refuses a null zones while the state has subnets in zones. Every key would change, so every subnet
// would be destroyed, and a null is more often an accident than a decision.
func (p *planner) checkZonesDropped() {
	if p.Zones.Set || p.Zones.Unknown {
		return
	}
	zoned := p.storedKeys(func(key string) bool { return strings.Contains(key, "/") })
	if len(zoned) == 0 || p.adoptsWithoutZones(zoned) {
		return
	}
	code := CodeZonesDropped
	if !p.isExistingKnown() {
		code = CodeSubnetUndecided
	}
	p.fail(code, cty.GetAttrPath("zones"), "zones is null, but the state has %s in zones\nThat would remove %s. %s\n\n"+
		"To go on without zones, give each tier the range that it keeps in existing, with values that are known "+
		"during plan. To allocate afresh, taint this resource.",
		diag.Count(len(zoned), "subnet"), firstFew(diag.Quoted(zoned)), nullIDsAdvice)
}

// adoptsWithoutZones reports whether existing shows that the zones are dropped on purpose: it takes over a range of
// the zoned subnets, and has an entry for each of their tiers that remains.
func (p *planner) adoptsWithoutZones(zoned []string) bool {
	adopted := map[netip.Prefix]bool{}
	for _, prefix := range p.adopted {
		adopted[prefix] = true
	}
	keepsOne := false
	for _, key := range zoned {
		tier, _, _ := strings.Cut(key, "/")
		if _, remains := p.Tiers.V[tier]; remains && !p.adopted[tier].IsValid() {
			return false
		}
		keepsOne = keepsOne || adopted[p.state[key]]
	}
	return keepsOne
}

// warnOfMissingZones warns of new AWS subnets that have no zone, and of subnets in state whose zone is unknown.
func (p *planner) warnOfMissingZones() {
	at := cty.GetAttrPath("zones")
	if !p.Zones.Set && !p.Zones.Unknown {
		if len(p.state) == 0 && p.Cloud.V == network.AWS && (len(p.subnets) > 0 || p.Tiers.Unknown) {
			p.found = append(p.found, diag.Warningf(CodeNoZones, "These AWS subnets have no zones\n"+
				"zones is null, so each tier gets one subnet, in a zone that AWS picks. Setting zones later replaces them. %s",
				nullIDsAdvice).OnPath(at))
		}
		return
	}
	if p.keysKnown {
		return
	}
	listed := map[string]bool{}
	for _, subnet := range p.subnets {
		listed[subnet.Key] = true
	}
	open := p.storedKeys(func(key string) bool {
		tier, _, _ := strings.Cut(key, "/")
		_, remains := p.Tiers.V[tier]
		return remains && !listed[key]
	})
	if len(open) > 0 {
		p.found = append(p.found, diag.Warningf(zones.CodeZonesUndecided, "An unknown zone can replace %s in state\n"+
			"Guard cannot tell during plan whether zones still makes %s. A subnet whose range is unknown is replaced, "+
			"even if the range then stays. Use zones that are known during plan.",
			diag.Count(len(open), "subnet"), firstFew(diag.Quoted(open))).OnPath(at))
	}
}

// storedKeys returns the keys in state that pass a test, sorted.
func (p *planner) storedKeys(wanted func(key string) bool) []string {
	return lists.Filter(slices.Sorted(maps.Keys(p.state)), wanted)
}

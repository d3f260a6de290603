package subnets

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

// mostSubnets bounds the product of tiers and zones, and with it the size of the plan.
const mostSubnets = 65536

// ranges are the known elements of a list of ranges.
type ranges struct {
	known []netip.Prefix
	// complete is false while the list or an element of it is unknown.
	complete bool
}

// readArguments parses the arguments, and checks each on its own as far as it is known.
func (p *planner) readArguments() {
	p.readPool()
	p.reserved = p.readRanges("reserved", p.Reserved)
	p.checkZones()
	p.checkTiers()
	if len(p.Tiers.V)*max(len(p.Zones.V), 1) > mostSubnets {
		p.invalid(cty.GetAttrPath("tiers"), "Too many subnets\n"+
			"One guard_subnets can allocate %d. Divide the tiers or the zones among several.", mostSubnets)
	}

	p.adopted = map[string]netip.Prefix{}
	for _, key := range slices.Sorted(maps.Keys(p.Existing.V)) {
		if entry := p.Existing.V[key]; entry.Set {
			p.adopted[key], _ = p.parse(entry.V, fmt.Sprintf("existing[%q]", key), existingPath(key))
		}
	}
}

func (p *planner) readPool() {
	at := cty.GetAttrPath("cidr_blocks")
	p.pool = p.readRanges("cidr_blocks", p.Pool)
	hasNull := slices.Contains(p.Pool.V, zones.Value[string]{})
	if hasNull || !p.Pool.Unknown && len(p.Pool.V) == 0 {
		p.invalid(at, "Invalid cidr_blocks\ncidr_blocks must have at least one range, and no null.")
	}

	p.blocks = network.Blocks{}
	families := map[bool]bool{}
	for _, block := range p.pool.known {
		p.blocks[block], families[block.Addr().Is4()] = true, true
	}
	if len(families) > 1 {
		p.invalid(at, "cidr_blocks mixes IPv4 and IPv6\nUse one guard_subnets for each address family.")
	}
	for inner, outer := range network.Overlaps(p.pool.known, func(block netip.Prefix) netip.Prefix { return block }) {
		p.fail(network.CodeCIDROverlap, at, "Two ranges of cidr_blocks overlap\n%s is inside %s. Remove it.", inner, outer)
	}
}

func (p *planner) readRanges(argument string, list zones.List) ranges {
	read := ranges{complete: !list.Unknown}
	for i, element := range list.V {
		read.complete = read.complete && !element.Unknown
		if !element.Set {
			continue
		}
		name, at := fmt.Sprintf("%s[%d]", argument, i), cty.GetAttrPath(argument).IndexInt(i)
		if prefix, valid := p.parse(element.V, name, at); valid {
			read.known = append(read.known, prefix)
		}
	}
	return read
}

// parse reads a range. It never quotes a text that is not one, as that could be a secret.
func (p *planner) parse(text, name string, at cty.Path) (prefix netip.Prefix, valid bool) {
	prefix, err := netip.ParsePrefix(text)
	switch {
	case err != nil:
		p.invalid(at, "%s is not a CIDR prefix\n%s", name, network.PrefixAdvice(text))
	case prefix.Addr().Is4In6():
		p.invalid(at, "%s is an IPv4 range written as IPv6\nWrite it as IPv4, such as \"10.0.0.0/16\".", name)
	case prefix != prefix.Masked():
		p.invalid(at, "%s has host bits set\nWrite %q for the network.", name, prefix.Masked())
	default:
		return prefix, true
	}
	return netip.Prefix{}, false
}

func (p *planner) checkZones() {
	at := cty.GetAttrPath("zones")
	if p.Zones.Set && len(p.Zones.V) == 0 {
		p.invalid(at, "zones is empty\nThat would remove every subnet. For one subnet in each tier, omit zones or set it to null.")
	}
	seen := map[string]bool{}
	for i, zone := range p.Zones.V {
		switch {
		case zone.Unknown:
		case zone.V == "" || zone.V != strings.TrimSpace(zone.V):
			p.invalid(at.IndexInt(i), "Invalid zones[%d]\nA zone must not be null or empty, or have white space around it.", i)
		case seen[zone.V]:
			p.fail(zones.CodeRepeatedZone, at.IndexInt(i), "zones[%d] repeats an earlier zone\nRemove one of the two.", i)
		}
		seen[zone.V] = true
	}
}

func (p *planner) checkTiers() {
	for _, tier := range slices.Sorted(maps.Keys(p.Tiers.V)) {
		switch length := p.Tiers.V[tier]; {
		case tier == "" || strings.Contains(tier, "/"):
			p.invalid(tierPath(tier), "Invalid tier name %q\n"+
				"A name must not be empty or contain \"/\", which separates the tier from the zone in a key.", tier)
		case length.Unknown:
		case length.V < 1 || length.V > 128:
			p.invalid(tierPath(tier), "Tier %q has no valid prefix length\n"+
				"Use a whole number, such as 24 for a /24 subnet. To remove the tier, leave it out of tiers.", tier)
		default:
			p.checkLength(tier, length.V)
		}
	}
}

// checkLength checks the size of a tier's subnets. While the pool is unknown, the size must suit either family.
func (p *planner) checkLength(tier string, length int) {
	v4, v6 := p.rules.IPv4.Subnet, p.rules.IPv6.Subnet
	suitable, allowed := v4.Allow(length) || v6.Allow(length), fmt.Sprintf("%s for IPv4, and %s for IPv6", v4, v6)
	if len(p.pool.known) > 0 {
		block := p.pool.known[0]
		lengths := p.rules.For(block).Subnet
		if length > block.Addr().BitLen() && lengths.Allow(length) { // An unknown cloud allows any length.
			p.fail(network.CodeCIDRSize, tierPath(tier), "Tier %q is too small for IPv4\nIts prefix length is over 32.", tier)
		}
		suitable, allowed = lengths.Allow(length), lengths.String()+" for the pool's address family"
	}
	if !suitable {
		p.fail(network.CodeCIDRSize, tierPath(tier), "%s does not allow the /%d subnets of tier %q\n"+
			"It allows %s. Change the tier's prefix length.", p.rules.Name, length, tier, allowed)
	}
}

func tierPath(tier string) cty.Path    { return cty.GetAttrPath("tiers").IndexString(tier) }
func existingPath(key string) cty.Path { return cty.GetAttrPath("existing").IndexString(key) }

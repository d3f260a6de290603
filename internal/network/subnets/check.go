package subnets

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// checkKeys checks that each entry of existing names a subnet, and that no unknown value could move one in state.
func (p *planner) checkKeys() {
	listed := make(map[string]bool, len(p.subnets))
	for _, subnet := range p.subnets {
		listed[subnet.Key] = subnet.Key != ""
	}
	mayExist := func(key string) bool {
		tier, _, _ := strings.Cut(key, "/")
		_, hasTier := p.Tiers.V[tier]
		return listed[key] || p.Tiers.Unknown || hasTier && !p.keysKnown
	}

	strays := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Existing.V)), mayExist)
	if len(strays) > 0 {
		advice := `A key is "TIER/ZONE", or "TIER" without zones. Correct or remove the entry.`
		if nearest, found := diag.Nearest(strays[0], slices.Collect(maps.Keys(listed))); found {
			advice += fmt.Sprintf(" The key most like %q is %q.", strays[0], nearest)
		}
		p.fail(CodeExistingMismatch, existingPath(strays[0]), "An entry of existing names no subnet\n"+
			"tiers and zones do not make %s. %s", firstFew(diag.Quoted(strays)), advice)
	}

	undecided := map[string][]string{}
	for key := range p.state {
		tier, _, _ := strings.Cut(key, "/")
		switch {
		case !mayExist(key):
		case p.Tiers.Unknown || p.Tiers.V[tier].Unknown:
			undecided["tiers"] = append(undecided["tiers"], key)
		case p.Existing.Unknown || p.Existing.V[key].Unknown:
			undecided["existing"] = append(undecided["existing"], key)
		}
	}
	for _, argument := range slices.Sorted(maps.Keys(undecided)) {
		slices.Sort(undecided[argument])
		p.fail(CodeSubnetUndecided, cty.GetAttrPath(argument), "%s is unknown for a subnet in state\n"+
			"Guard cannot tell during plan whether the range changes for %s. Use a value that is known during plan.",
			argument, firstFew(diag.Quoted(undecided[argument])))
	}
}

// checkPlacement checks the kept and adopted ranges against the pool, each other and reserved.
func (p *planner) checkPlacement() {
	var placed []*Subnet
	var lost []string
	for i := range p.subnets {
		subnet := &p.subnets[i]
		if !subnet.Range.IsValid() {
			continue
		}
		placed = append(placed, subnet)
		switch {
		case !p.pool.complete || p.blocks.Contain(subnet.Range):
		case p.state[subnet.Key] == subnet.Range:
			lost = append(lost, subnet.label())
		default:
			p.fail(network.CodeCIDROutside, existingPath(subnet.Key), "existing[%q] is outside the pool\n"+
				"No range of cidr_blocks contains %s. Correct the entry, or add to cidr_blocks.", subnet.Key, subnet.Range)
		}
	}
	if len(lost) > 0 {
		p.fail(network.CodeCIDROutside, cty.GetAttrPath("cidr_blocks"), "The pool no longer holds %s in state\n"+
			"No range of cidr_blocks contains %s. Restore the range, or remove the subnets from tiers or zones. "+
			"To renumber every subnet, taint this resource.", diag.Count(len(lost), "subnet"), firstFew(lost))
	}

	for inner, outer := range network.Overlaps(placed, func(s *Subnet) netip.Prefix { return s.Range }) {
		if p.state[inner.Key] == inner.Range {
			inner, outer = outer, inner // The subnet in state was there first.
		}
		p.fail(network.CodeCIDROverlap, existingPath(inner.Key), "existing[%q] overlaps another subnet\n"+
			"%s overlaps %s. Correct the entry, or remove the other subnet.", inner.Key, inner.Range, outer.label())
	}

	reserved := addressesOf(p.reserved.known, nil)
	var blocked []string
	for _, subnet := range placed {
		if reserved.OverlapsPrefix(subnet.Range) {
			blocked = append(blocked, subnet.label())
		}
	}
	if len(blocked) > 0 {
		p.fail(network.CodeCIDROverlap, cty.GetAttrPath("reserved"), "reserved overlaps %s\n"+
			"It overlaps %s. Reserve only ranges that are free, or that this plan frees.",
			diag.Count(len(blocked), "subnet"), firstFew(blocked))
	}
}

// checkForbidden reports each range that the cloud forbids, with the subnets in it.
func (p *planner) checkForbidden() {
	within := map[netip.Prefix][]string{}
	for _, subnet := range p.subnets {
		if forbidden, found := p.rules.Forbids(subnet.Range); found {
			within[forbidden] = append(within[forbidden], subnet.label())
		}
	}
	for _, forbidden := range slices.SortedFunc(maps.Keys(within), netip.Prefix.Compare) {
		p.fail(network.CodeCIDRSize, cty.GetAttrPath("cidr_blocks"), "%s does not allow subnets that overlap %s\n"+
			"That applies to %s. Use another pool, or put the forbidden range in reserved.",
			p.rules.Name, forbidden, firstFew(within[forbidden]))
	}
}

func (s Subnet) label() string { return fmt.Sprintf("%q (%s)", s.Key, s.Range) }

package plan

import (
	"net/netip"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// checkAddresses finds the fixed private addresses that are outside the subnets of their resource.
func (t *topology) checkAddresses(subnets []*resource) {
	byID := map[string]*resource{}
	for _, subnet := range subnets {
		for _, name := range []string{"id", "self_link"} {
			if id := idKey(subnet.ownField(name)); id != "" && byID[id] == nil {
				byID[id] = subnet
			}
		}
	}
	for _, r := range t.after {
		row := addressRows()[r.row()]
		for _, path := range row.addresses {
			if r.changes(path) {
				t.checkAddressesAt(r, path, row.subnets, byID)
			}
		}
	}
}

// checkAddressesAt lets an address be in any subnet of the resource, as a plan loses the order of a set's blocks.
func (t *topology) checkAddressesAt(r *resource, path, subnetPath string, byID map[string]*resource) {
	addresses := slices.DeleteFunc(r.fields(path), isUnknown)
	if len(addresses) == 0 {
		return
	}
	var ranges []span
	ids := t.tracer.fields(r, subnetPath)
	// An interface that names only its network is in a subnet that Google chooses.
	if r.cloud == network.GCP && len(ids) > 0 && len(ids) < len(r.fields(subnetPath)) {
		ids = append(ids, field{unknown: true})
	}
	for _, id := range ids {
		subnet := byID[idKey(id)]
		if subnet == nil {
			t.leaveUntraced(r, network.CodeCIDROutside, untracedSubnet)
			return
		}
		spans, pending := spansAt(subnet, rangeRows()[subnet.row()].ranges[0])
		if pending || len(spans) == 0 {
			t.leaveUndecided(r, network.CodeCIDROutside, "the subnet's range is not known until apply")
			return
		}
		ranges = append(ranges, spans...)
	}
	for _, address := range addresses {
		parsed, err := netip.ParseAddr(address.text)
		isInside := slices.ContainsFunc(ranges, func(s span) bool { return s.prefix.Contains(parsed) })
		if err == nil && parsed.Is4() && len(ranges) > 0 && !isInside {
			t.report(r, path, diag.Errorf(network.CodeCIDROutside, "The address %s is outside its subnet\n"+
				"It must be inside %s. Correct the address, or choose another subnet.",
				address.shown(), diag.ChoicesOf(ranges, describeSpan)))
		}
	}
}

package resources

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// checkAddresses finds the fixed private addresses that are outside the subnets of their resource.
func (t *topology) checkAddresses(subnets []*snapshot.Resource) {
	byID := map[string]*snapshot.Resource{}
	for _, subnet := range subnets {
		for _, name := range []string{"id", "self_link"} {
			if id := idKey(subnet.OwnField(name)); id != "" && byID[id] == nil {
				byID[id] = subnet
			}
		}
	}
	for _, r := range t.After {
		row := facts.AddressRows()[r.QualifiedType()]
		for _, path := range row.Addresses {
			if r.Changes(path) {
				t.checkAddressesAt(r, path, row.Subnets, byID)
			}
		}
	}
}

// checkAddressesAt lets an address be in any subnet of the resource, as a plan loses the order of a set's blocks.
func (t *topology) checkAddressesAt(r *snapshot.Resource, path, subnetPath string, byID map[string]*snapshot.Resource) {
	addresses := slices.DeleteFunc(r.Fields(path), snapshot.Field.IsUnknown)
	if len(addresses) == 0 {
		return
	}
	var ranges []span
	ids := r.TracedFields(subnetPath)
	// An interface that names only its network is in a subnet that Google chooses.
	interfaces, _, _ := strings.Cut(subnetPath, ".")
	if r.Cloud == network.GCP && len(ids) > 0 && len(ids) < len(r.Fields(interfaces)) {
		ids = append(ids, snapshot.Field{Unknown: true})
	}
	for _, id := range ids {
		subnet := byID[idKey(id)]
		if subnet == nil {
			t.leaveUndecided(r, network.CodeCIDROutside, untraced(untracedSubnet), argument(r, subnetPath))
			return
		}
		spans, pending := spansAt(subnet, rangeRowOf(subnet).Ranges[0])
		if pending || len(spans) == 0 {
			t.leaveUndecided(r, network.CodeCIDROutside, because("the subnet's range is not known until apply"),
				append(rangesOf(subnet), argument(r, subnetPath))...)
			return
		}
		ranges = append(ranges, spans...)
	}
	for _, address := range addresses {
		parsed, err := netip.ParseAddr(address.Text)
		isInside := slices.ContainsFunc(ranges, func(s span) bool { return s.prefix.Contains(parsed) })
		if err == nil && parsed.Is4() && len(ranges) > 0 && !isInside {
			t.report(diag.Errorf(network.CodeCIDROutside, "The address %s is outside its subnet\n"+
				"It must be inside %s. Correct the address, or choose another subnet.",
				address.Shown(), diag.ChoicesOf(ranges, describeSpan)),
				party{r, path, address.Text}, lists.Map(ranges, span.party)...)
		}
	}
}

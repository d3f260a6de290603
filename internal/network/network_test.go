package network_test

import (
	"net/netip"
	"slices"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

func TestRules(t *testing.T) {
	for _, c := range []struct {
		cloud           network.Cloud
		prefix          string
		subnet, network bool
		forbidden       bool
		usable          string
	}{
		{network.AWS, "10.0.0.0/15", false, false, false, ""},
		{network.AWS, "10.0.0.0/16", true, true, false, "65531"},
		{network.AWS, "10.0.0.0/28", true, true, false, "11"},
		{network.AWS, "10.0.0.0/29", false, false, false, ""},
		{network.AWS, "169.254.1.0/24", true, true, true, ""},
		{network.AWS, "2001:db8::/44", true, true, false, ""},
		{network.AWS, "2001:db8::/62", false, false, false, ""},
		{network.AWS, "2001:db8::/64", true, false, false, "18446744073709551611"},
		{network.GCP, "10.0.0.0/29", true, true, false, "4"},
		{network.GCP, "10.0.0.0/30", false, true, false, ""},
		{network.GCP, "199.36.153.0/24", true, true, true, ""},
		{network.GCP, "fd20::/60", false, true, false, ""},
		{network.Azure, "10.0.0.0/29", true, true, false, "3"},
		{network.Azure, "168.63.0.0/16", true, true, true, ""},
		{network.Azure, "fd00::/64", true, true, false, ""},
	} {
		prefix, rules := netip.MustParsePrefix(c.prefix), c.cloud.Rules()
		_, forbidden := rules.Forbids(prefix)
		got := [3]bool{rules.For(prefix).Subnet.Allow(prefix.Bits()), rules.For(prefix).Network.Allow(prefix.Bits()), forbidden}
		if want := [3]bool{c.subnet, c.network, c.forbidden}; got != want {
			t.Errorf("%s %s: subnet, network and forbidden are %v, want %v", c.cloud, c.prefix, got, want)
		}
		if usable := rules.UsableAddresses(prefix).String(); c.usable != "" && usable != c.usable {
			t.Errorf("%s %s has %s usable addresses, want %s", c.cloud, c.prefix, usable, c.usable)
		}
	}
}

func TestOverlapsAndContains(t *testing.T) {
	var got []string
	ranges := []string{"10.0.1.0/25", "10.1.0.0/16", "10.0.1.0/24", "10.0.0.0/16", "10.0.2.0/24", "::/0"}
	for inner, outer := range network.Overlaps(ranges, netip.MustParsePrefix) {
		got = append(got, inner+" in "+outer)
		small, large := netip.MustParsePrefix(inner), netip.MustParsePrefix(outer)
		if !network.Contains(large, small) || network.Contains(small, large) {
			t.Errorf("Contains is wrong for %s and %s", inner, outer)
		}
	}
	want := []string{"10.0.1.0/24 in 10.0.0.0/16", "10.0.1.0/25 in 10.0.1.0/24", "10.0.2.0/24 in 10.0.0.0/16"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

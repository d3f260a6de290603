package network

import (
	"fmt"
	"math/big"
	"net/netip"
	"strings"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// A Cloud is a value of the argument cloud.
type Cloud string

// The clouds that guard knows.
const (
	AWS   Cloud = "aws"
	GCP   Cloud = "gcp"
	Azure Cloud = "azure"
)

// CanonicalRegion reads "East US" as eastus, as azurerm does. Other clouds take a region as it is written.
func (c Cloud) CanonicalRegion(region string) string {
	if c == Azure {
		return strings.ToLower(strings.ReplaceAll(region, " ", ""))
	}
	return region
}

// Lengths are the prefix lengths from Shortest to Longest, in steps of Step. The zero value allows any length.
type Lengths struct{ Shortest, Longest, Step int }

// Allow reports whether a prefix length is one of them.
func (l Lengths) Allow(length int) bool {
	return l == Lengths{} || l.Shortest <= length && length <= l.Longest && (length-l.Shortest)%max(l.Step, 1) == 0
}

// String writes the lengths for a message, as "/16 to /28".
func (l Lengths) String() string {
	switch {
	case l == Lengths{}:
		return "any length"
	case l.Shortest == l.Longest:
		return fmt.Sprintf("only /%d", l.Longest)
	case l.Shortest == 0:
		return fmt.Sprintf("/%d or shorter", l.Longest)
	case l.Step > 1:
		return fmt.Sprintf("/%d to /%d in steps of %d", l.Shortest, l.Longest, l.Step)
	default:
		return fmt.Sprintf("/%d to /%d", l.Shortest, l.Longest)
	}
}

// FamilyRules are a cloud's rules for either IPv4 or IPv6.
type FamilyRules struct {
	// Subnet and Network are the sizes of a subnet, and of each range of a VPC or virtual network.
	Subnet, Network Lengths
	// ReservedAddresses is how many addresses of each subnet the cloud keeps for itself.
	ReservedAddresses int64
	// Forbidden are the ranges that no subnet may overlap.
	Forbidden []netip.Prefix
}

// Rules are what a cloud allows. The zero value allows everything.
type Rules struct {
	// Name is the cloud's name in a message.
	Name       string
	IPv4, IPv6 FamilyRules
}

// Rules returns the cloud's rules. They are shared, and must not be changed.
func (c Cloud) Rules() Rules { return cloudRules()[c] }

// For returns the rules for the address family of a range.
func (r Rules) For(prefix netip.Prefix) FamilyRules {
	if prefix.Addr().Is4() {
		return r.IPv4
	}
	return r.IPv6
}

// Forbids returns the first forbidden range that a range overlaps.
func (r Rules) Forbids(prefix netip.Prefix) (forbidden netip.Prefix, found bool) {
	for _, forbidden := range r.For(prefix).Forbidden {
		if forbidden.Overlaps(prefix) {
			return forbidden, true
		}
	}
	return netip.Prefix{}, false
}

// UsableAddresses returns how many addresses the cloud leaves to the user in a subnet of a size that it allows.
func (r Rules) UsableAddresses(subnet netip.Prefix) *big.Int {
	size := Size(subnet)
	return size.Sub(size, big.NewInt(r.For(subnet).ReservedAddresses))
}

// cloudRules is model-compiled from the pages cited, most of them read as excerpts or in public copies.
// A limit that could not be confirmed there is left out, so that guard never refuses what a cloud allows.
var cloudRules = sync.OnceValue(func() map[Cloud]Rules {
	return map[Cloud]Rules{
		// Subnets: https://docs.aws.amazon.com/vpc/latest/userguide/subnet-sizing.html
		// VPCs and forbidden ranges: https://docs.aws.amazon.com/vpc/latest/userguide/vpc-cidr-blocks.html
		AWS: {
			Name: "AWS",
			IPv4: FamilyRules{
				Subnet:            Lengths{Shortest: 16, Longest: 28},
				Network:           Lengths{Shortest: 16, Longest: 28},
				ReservedAddresses: 5,
				Forbidden:         prefixes("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4"),
			},
			IPv6: FamilyRules{
				Subnet:            Lengths{Shortest: 44, Longest: 64, Step: 4},
				Network:           Lengths{Shortest: 44, Longest: 60, Step: 4},
				ReservedAddresses: 5,
			},
		},
		// https://cloud.google.com/vpc/docs/subnets. The size of the largest IPv4 subnet is unconfirmed.
		// The reserved addresses are those of a primary IPv4 range, and the first and last /96 of an internal IPv6 one.
		GCP: {
			Name: "Google Cloud",
			IPv4: FamilyRules{
				Subnet:            Lengths{Longest: 29},
				ReservedAddresses: 4,
				Forbidden: prefixes("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "199.36.153.4/30", "199.36.153.8/30",
					"224.0.0.0/4", "255.255.255.255/32"),
			},
			IPv6: FamilyRules{Subnet: Lengths{Shortest: 64, Longest: 64}, ReservedAddresses: 2 << 32},
		},
		// https://learn.microsoft.com/azure/virtual-network/virtual-networks-faq, which gives sizes only for subnets.
		Azure: {
			Name: "Azure",
			IPv4: FamilyRules{
				Subnet:            Lengths{Shortest: 2, Longest: 29},
				ReservedAddresses: 5,
				Forbidden: prefixes("127.0.0.0/8", "168.63.129.16/32", "169.254.0.0/16", "224.0.0.0/4",
					"255.255.255.255/32"),
			},
			IPv6: FamilyRules{Subnet: Lengths{Shortest: 64, Longest: 64}, ReservedAddresses: 5},
		},
	}
})

func prefixes(texts ...string) []netip.Prefix { return lists.Map(texts, netip.MustParsePrefix) }

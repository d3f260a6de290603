// Package subnets allocates address ranges to subnets, and keeps each range for as long as its key exists.
//
// Plan runs at plan, where any input may be unknown, and again at apply, where it sees the same state but not its
// first result. So it returns a range as known in only three cases: the range is in state and its length is unchanged,
// existing gives it, or everything that the allocator reads is known. The allocator never reads the cloud.
package subnets

import (
	"math/big"
	"net/netip"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

// A Request holds the arguments of guard_subnets.
type Request struct {
	Cloud                 zones.Value[network.Cloud]
	Pool, Zones, Reserved zones.List
	// Tiers maps a name to a prefix length, which is 0 for a number that is not a positive whole one.
	Tiers    zones.Value[map[string]zones.Value[int]]
	Existing zones.Value[map[string]zones.Value[string]]
}

// State maps the key of each stored subnet to its range.
type State map[string]netip.Prefix

// A Subnet is one tier in one zone.
type Subnet struct {
	// Key is "TIER/ZONE", or "TIER" without zones. It is empty while the zone is unknown.
	Key, Tier string
	Zone      zones.Value[string]
	// Range is the zero value while it is unknown.
	Range netip.Prefix
	// UsableAddresses is nil while it is unknown.
	UsableAddresses *big.Int

	length zones.Value[int]
}

// A Result is the planned allocation. If Diagnostics has an error, nothing else is set.
type Result struct {
	// Subnets is sorted by tier, and then in the order of zones. It is empty while tiers or zones is unknown as a whole.
	Subnets []Subnet
	// KeysKnown is whether Subnets is complete and each has its key.
	KeysKnown bool
	// Free is what is neither allocated nor reserved, in the order of addresses.
	Free        zones.Value[[]netip.Prefix]
	Diagnostics diag.Diagnostics
}

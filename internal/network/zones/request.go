// Package zones validates and chooses availability zones, and keeps each chosen zone in its position.
//
// Plan runs at plan, where any input may be unknown, and again at apply, where it cannot see its first result.
// So whatever it returns as known must not depend on anything that is unknown.
package zones

import (
	"context"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// A Cloud is a value of the argument cloud.
type Cloud = network.Cloud

// The clouds that have a catalog.
const (
	AWS   = network.AWS
	GCP   = network.GCP
	Azure = network.Azure
)

// A Source is where the zones of a region come from.
type Source string

// The values of the attribute source.
const (
	SourceCatalog Source = "catalog"
	SourceAWS     Source = "aws"
	SourceGiven   Source = "given"
)

// A Request is a resource's arguments, with what its provider adds to them.
type Request struct {
	Cloud Value[Cloud]
	// Region is null only if neither the resource nor its provider names one.
	Region Value[string]
	// RegionInherited is set where Region is the provider's.
	RegionInherited bool

	Zones             List
	Size              Value[int]
	Prefer            List
	Exclude           List
	Services          List
	InstanceTypes     List
	IncludeLocalZones Value[bool]
	AllowNone         Value[bool]
	// Available is unknown if any part of it is.
	Available Value[[]AvailableZone]

	// Live is null if the provider has no aws block, and unknown if it may have one.
	// It is set to nil if there is a block with unknown arguments.
	Live Value[Lookup]

	// catalogStandsIn is set where the provider would ask AWS, and Foresee reads the catalog instead.
	catalogStandsIn bool
}

func (r Request) canonicalRegion() string { return r.Cloud.V.CanonicalRegion(r.Region.V) }

// An AvailableZone is one element of available: a name and its ID from a map, or either from a list.
type AvailableZone struct {
	Text string
	ID   string
}

// A Lookup asks AWS. Its errors are whole sentences for users, and the same each time for the same cause.
// Its results must not be changed.
type Lookup interface {
	// Zones returns all zones of a region, also those that the account has not opted in to.
	Zones(ctx context.Context, region string) ([]catalog.Zone, error)
	// Offerings returns, for each instance type, the IDs of the zones that offer it.
	Offerings(ctx context.Context, region string, instanceTypes []string) (map[string][]string, error)
}

// A Selection is the zones that a resource exports.
type Selection struct {
	Selected List
	// IDs and Names are null where nothing is known, and else have a null for each zone of which it is not.
	IDs, Names List
	// Unverified has the selected zones that Source has never listed as usable. One gets into state only when its
	// failure is a warning. Without this record, later plans would mistake it for a zone in an outage.
	Unverified List
	Source     Value[Source]
}

// A State is what an earlier apply stored.
type State struct {
	Request   Request
	Selection Selection
	// Passed is set if nothing failed, not even as a warning.
	Passed bool
}

// A Result is what to plan.
type Result struct {
	Selection
	Diagnostics diag.Diagnostics
	// Pending is set where the plan at apply has more to check.
	Pending bool
}

package subnets

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeNoRoom means that the pool of guard_subnets has no free block for a new subnet. Add a range to cidr_blocks,
	// or use a longer prefix.
	CodeNoRoom diag.Code = "no-room"
	// CodeSubnetMoved means that a subnet gets another range because its tier's prefix length changed, which replaces
	// the subnet. To keep it, restore the length and add a new tier.
	CodeSubnetMoved diag.Code = "subnet-moved"
	// CodeExistingMismatch means that an entry of existing names no subnet, differs from the range in state, or has
	// another size than its tier. Correct the entry, or remove it.
	CodeExistingMismatch diag.Code = "existing-mismatch"
	// CodeSubnetUndecided means that the prefix length or the existing entry of a subnet in state is unknown during
	// plan, so guard cannot tell whether the subnet keeps its range. Use a value that is known during plan.
	CodeSubnetUndecided diag.Code = "subnet-undecided"
	// CodeZonesDropped means that the zones of a guard_subnets are null while its state has subnets in zones, which
	// would remove them all. Give it the zones again, or adopt the ranges that stay with existing.
	CodeZonesDropped diag.Code = "zones-dropped"
	// CodeNoZones means that a new guard_subnets for AWS has no zones, so each tier gets one subnet. Set zones, for
	// example to selected of a guard_availability_zones.
	CodeNoZones diag.Code = "no-zones"
)

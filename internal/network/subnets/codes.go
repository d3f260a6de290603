package subnets

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeNoRoom = diag.OfNetworks.Finding("no-room",
		"The pool of guard_subnets has no free block for a new subnet. Add a range to cidr_blocks, or use a "+
			"longer prefix.")
	CodeSubnetMoved = diag.OfNetworks.Code("subnet-moved",
		"A subnet gets another range because its tier's prefix length changed, which replaces the subnet. To keep "+
			"it, restore the length and add a new tier.")
	CodeExistingMismatch = diag.OfNetworks.Finding("existing-mismatch",
		"An entry of existing names no subnet, differs from the range in state, or has another size than its "+
			"tier. Correct the entry, or remove it.")
	CodeSubnetUndecided = diag.OfNetworks.Code("subnet-undecided",
		"The prefix length or the existing entry of a subnet in state is unknown during plan, so guard cannot "+
			"tell whether the subnet keeps its range. Use a value that is known during plan.")
	CodeZonesDropped = diag.OfNetworks.Code("zones-dropped",
		"The zones of a guard_subnets are null while its state has subnets in zones, which would remove them all. "+
			"Give it the zones again, or adopt the ranges that stay with existing.")
	CodeNoZones = diag.OfNetworks.Finding("no-zones",
		"A new guard_subnets for AWS has no zones, so each tier gets one subnet. Set zones, for example to "+
			"selected of a guard_availability_zones.")
)

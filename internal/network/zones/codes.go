package zones

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeUnknownZone = diag.OfNetworks.Finding("unknown-zone",
		"A zone does not exist, is in another region, or is in an Azure region that has no zones. Use one of the "+
			"zones that the message lists. It is a warning for a zone's ID in place of its name, or the reverse.")
	CodeUnknownRegion = diag.OfNetworks.Finding("unknown-region",
		"The cloud has no such region. Correct it, or set available if the region is newer than guard's catalog.")
	CodeRepeatedZone = diag.OfNetworks.Finding("repeated-zone",
		"A load balancer or the like has two subnets in one zone, or a zone is listed twice, perhaps once by name "+
			"and once by ID. Remove one of the two.")
	CodeUnsuitableZone = diag.OfNetworks.Finding("unsuitable-zone",
		"A zone exists but is excluded, is unavailable to the account, or lacks a service or an instance type. "+
			"Use one of the suitable zones that the message lists.")
	CodeNotEnoughZones = diag.OfNetworks.Finding("not-enough-zones",
		"There are fewer zones than size asks for, or none. Lower size, relax the other arguments, or set "+
			"allow_none for a region without zones.")
	CodeZonesNotChecked = diag.OfNetworks.Finding("zones-not-checked",
		"A call to EC2 failed, or guard cannot tell which zone name is which ID. Fix the provider's aws block, or "+
			"use IDs throughout.")
	CodeZoneOutage = diag.OfNetworks.Code("zone-outage",
		"A zone in state is no longer available. It stays selected. Wait, or put it in exclude.")
	CodeLimitedZone = diag.OfNetworks.Finding("limited-zone",
		"Many AWS accounts lack a zone, or EC2 reports it as constrained or has a notice about it. Check that "+
			"your account can create resources there.")
	CodeZoneMoved = diag.OfNetworks.Code("zone-moved",
		"A zone changes its position in selected, which replaces subnets that depend on the position. Key them by "+
			"zone with guard_subnets and for_each.")
	CodeZoneRemapped = diag.OfNetworks.Code("zone-remapped",
		"A zone's name and ID are paired differently than in state. Check that guard is using the right AWS "+
			"account.")
	CodeZonesUnused = diag.OfNetworks.Code("zones-unused",
		"Selected stays empty under allow_none, although the region now has zones. To use them, replace the "+
			"resource.")
	CodeZonesUndecided = diag.OfNetworks.Code("zones-undecided",
		"Zones are in state, and an unknown argument hides whether they stay. The plan then replaces the subnets "+
			"in them. Use a value that is known during plan.")
	CodeZonesChosenAgain = diag.OfNetworks.Code("zones-chosen-again",
		"Cloud or region differs from the state, perhaps because it is null and takes its default, so guard drops "+
			"the zones that it had chosen. To keep them, restore the argument.")
)

package zones

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeUnknownZone means that a zone does not exist, is in another region, or is in an Azure region that has no
	// zones. Use one of the zones that the message lists. It is a warning for a zone's ID in place of its name, or the
	// reverse.
	CodeUnknownZone diag.Code = "unknown-zone"
	// CodeUnknownRegion means that the cloud has no such region. Correct it, or set available if the region is newer
	// than guard's catalog.
	CodeUnknownRegion diag.Code = "unknown-region"
	// CodeRepeatedZone means that a load balancer or the like has two subnets in one zone, or that a zone is listed
	// twice, perhaps once by name and once by ID. Remove one of the two.
	CodeRepeatedZone diag.Code = "repeated-zone"
	// CodeUnsuitableZone means that a zone exists but is excluded, is unavailable to the account, or lacks a service or
	// an instance type. Use one of the suitable zones that the message lists.
	CodeUnsuitableZone diag.Code = "unsuitable-zone"
	// CodeNotEnoughZones means that there are fewer zones than size asks for, or none. Lower size, relax the other
	// arguments, or set allow_none for a region without zones.
	CodeNotEnoughZones diag.Code = "not-enough-zones"
	// CodeZonesNotChecked means that a call to EC2 failed, or that guard cannot tell which zone name is which ID.
	// Fix the provider's aws block, or use IDs throughout.
	CodeZonesNotChecked diag.Code = "zones-not-checked"
	// CodeZoneOutage means that a zone in state is no longer available. It stays selected. Wait, or put it in exclude.
	CodeZoneOutage diag.Code = "zone-outage"
	// CodeLimitedZone means that many AWS accounts lack a zone, or that EC2 reports it as constrained or has a notice
	// about it. Check that your account can create resources there.
	CodeLimitedZone diag.Code = "limited-zone"
	// CodeZoneMoved means that a zone changes its position in selected, which replaces subnets that depend on the
	// position. Key them by zone with guard_subnets and for_each.
	CodeZoneMoved diag.Code = "zone-moved"
	// CodeZoneRemapped means that a zone's name and ID are paired differently than in state. Check that guard is using
	// the right AWS account.
	CodeZoneRemapped diag.Code = "zone-remapped"
	// CodeZonesUnused means that selected stays empty under allow_none, although the region now has zones.
	// To use them, replace the resource.
	CodeZonesUnused diag.Code = "zones-unused"
	// CodeZonesUndecided means that zones are in state, and an unknown argument hides whether they stay. The plan then
	// replaces the subnets in them. Use a value that is known during plan.
	CodeZonesUndecided diag.Code = "zones-undecided"
	// CodeZonesChosenAgain means that cloud or region differs from the state, perhaps because it is null and takes its
	// default, so guard drops the zones that it had chosen. To keep them, restore the argument.
	CodeZonesChosenAgain diag.Code = "zones-chosen-again"
)

package install

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeLockOutdated = diag.OfInstalling.Code("lock-outdated",
		"A module block is new, is gone, or asks for another source or version than the module lock has. Run "+
			"`guard upgrade` with the module's address, or undo the edit.")
	CodeUnavailable = diag.OfInstalling.Code("module-unavailable",
		"A module could not be downloaded. The message has what the engine or git said. Check the source, the "+
			"network and your credentials.")
	CodeUnsafePackage = diag.OfInstalling.Code("module-unsafe",
		"A package has a link or a path that leads out of it, or a name that cannot be vendored. Ask its author "+
			"to remove that, or list a file that no module needs in `ignore`.")
	CodeVendorOutdated = diag.OfInstalling.Code("vendor-outdated",
		"`modules.vendor` lacks a locked module, has one that is not locked, or was edited. Restore it from "+
			"version control, or run `guard vendor`.")
	CodeVendorUnreadable = diag.OfInstalling.Code("vendor-unreadable",
		"The index of `modules.vendor` is damaged, or was written by a newer guard. Restore it from version "+
			"control, run `guard vendor`, or upgrade guard.")
	CodeUpgradeUndone = diag.OfInstalling.Code("upgrade-undone",
		"A step of an upgrade failed, so guard put the earlier modules back. Fix the error that comes with this "+
			"note, and upgrade again.")
	CodeEngineFailed = diag.OfInstalling.Code("engine-failed",
		"Terraform or OpenTofu failed or was interrupted. Its own output gives the cause.")
)

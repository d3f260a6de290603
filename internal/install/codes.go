package install

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeLockOutdated means that a module block is new, is gone, or asks for another source or version than the module
	// lock has. Run `guard upgrade` with the module's address, or undo the edit.
	CodeLockOutdated diag.Code = "lock-outdated"
	// CodeUnavailable means that a module could not be downloaded. The message has what the engine or git said.
	// Check the source, the network and your credentials.
	CodeUnavailable diag.Code = "module-unavailable"
	// CodeUnsafePackage means that a package has a link or a path that leads out of it, or a name that cannot be
	// vendored. Ask its author to remove that, or list a file that no module needs in `ignore`.
	CodeUnsafePackage diag.Code = "module-unsafe"
	// CodeVendorOutdated means that `modules.vendor` lacks a locked module, has one that is not locked, or was edited.
	// Restore it from version control, or run `guard vendor`.
	CodeVendorOutdated diag.Code = "vendor-outdated"
	// CodeVendorUnreadable means that the index of `modules.vendor` is damaged, or was written by a newer guard.
	// Restore it from version control, run `guard vendor`, or upgrade guard.
	CodeVendorUnreadable diag.Code = "vendor-unreadable"
	// CodeUpgradeUndone means that a step of an upgrade failed, so guard put the earlier modules back.
	// Fix the error that comes with this note, and upgrade again.
	CodeUpgradeUndone diag.Code = "upgrade-undone"
	// CodeEngineFailed means that Terraform or OpenTofu failed or was interrupted. Its own output gives the cause.
	CodeEngineFailed diag.Code = "engine-failed"
)

package lock

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeMissing means that the module lock does not exist. Run `guard lock`, and commit the file.
	CodeMissing diag.Code = "lock-missing"
	// CodeUnreadable means that the module lock cannot be read, is damaged, or was written by a newer guard.
	// Restore it from version control, or upgrade guard.
	CodeUnreadable diag.Code = "lock-unreadable"
	// CodeUnwritable means that the module lock could not be written. Check the path and its permissions.
	CodeUnwritable diag.Code = "lock-unwritable"
	// CodeUpdated means that the module lock was brought up to date on request. Review the changes, and commit it.
	CodeUpdated diag.Code = "lock-updated"
	// CodeIgnoreChanged means that the patterns of `ignore` are not those that the module lock records.
	// Restore them, or update the lock.
	CodeIgnoreChanged diag.Code = "lock-ignore-changed"
	// CodeEdited means that the lock was written from a clone whose files were edited, so nobody else can install
	// that content. It is a warning. Install the module again, and lock it again.
	CodeEdited diag.Code = "module-edited"
	// CodeIncomplete means that a module uses a folder whose name begins with a dot, which the lock does not hash.
	// Pin the module to a commit hash or a checksum.
	CodeIncomplete diag.Code = "lock-incomplete"
	// CodeModuleAdded means that an installed module is not in the module lock. If you meant to add it, update the lock.
	CodeModuleAdded diag.Code = "module-added"
	// CodeModuleRemoved means that a locked module is now local or no longer called. If that is intended, update the lock.
	CodeModuleRemoved diag.Code = "module-removed"
	// CodeModuleChanged means that a module's source, version or content differs from the module lock.
	// Run `guard init` to install the locked module, or `guard upgrade` to accept a new one.
	CodeModuleChanged diag.Code = "module-changed"
	// CodeBadInstall means that an installed module cannot be hashed, or is not as `init` leaves it.
	// Delete the data directory, and run `init` again.
	CodeBadInstall diag.Code = "module-bad-install"
	// CodeFloatingSource means that `require_pins` is set, and the next `init` could download something else for a module.
	// Pin its source or version, or list it in `allow_floating`.
	CodeFloatingSource diag.Code = "floating-source"
	// CodeForbiddenSource means that a module's source matches no pattern of `allowed_sources`.
	// Use an allowed source, or add a pattern.
	CodeForbiddenSource diag.Code = "forbidden-source"
)

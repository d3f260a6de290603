package lock

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeMissing = diag.OfInstalling.Code("lock-missing",
		"The module lock does not exist. Run `guard lock`, and commit the file.")
	CodeUnreadable = diag.OfInstalling.Code("lock-unreadable",
		"The module lock cannot be read, is damaged, or was written by a newer guard. Restore it from version "+
			"control, or upgrade guard.")
	CodeUnwritable = diag.OfInstalling.Code("lock-unwritable",
		"The module lock could not be written. Check the path and its permissions.")
	CodeUpdated = diag.OfInstalling.Code("lock-updated",
		"The module lock was brought up to date on request. Review the changes, and commit it.")
	CodeIgnoreChanged = diag.OfInstalling.Code("lock-ignore-changed",
		"The patterns of `ignore` are not those that the module lock records. Restore them, or update the lock.")
	CodeEdited = diag.OfInstalling.Code("module-edited",
		"The lock was written from a clone whose files were edited, so nobody else can install that content. It "+
			"is a warning. Install the module again, and lock it again.")
	CodeIncomplete = diag.OfInstalling.Code("lock-incomplete",
		"A module uses a folder whose name begins with a dot, or a `symbols` library, which the lock does not hash. "+
			"Pin it to a commit hash or a checksum.")
	CodeModuleAdded = diag.OfInstalling.Code("module-added",
		"An installed module is not in the module lock. If you meant to add it, update the lock.")
	CodeModuleRemoved = diag.OfInstalling.Code("module-removed",
		"A locked module is now local or no longer called. If that is intended, update the lock.")
	CodeModuleChanged = diag.OfInstalling.Code("module-changed",
		"A module's source, version or content differs from the module lock. Run `guard init` to install the "+
			"locked module, or `guard upgrade` to accept a new one.")
	CodeBadInstall = diag.OfInstalling.Code("module-bad-install",
		"An installed module cannot be hashed, or is not as `init` leaves it. Delete the data directory, and run "+
			"`init` again.")
	CodeFloatingSource = diag.OfInstalling.Code("floating-source",
		"`require_pins` is set, and the next `init` could download something else for a module. Pin its source or "+
			"version, or list it in `allow_floating`.")
	CodeForbiddenSource = diag.OfInstalling.Code("forbidden-source",
		"A module's source matches no pattern of `allowed_sources`. Use an allowed source, or add a pattern.")
)

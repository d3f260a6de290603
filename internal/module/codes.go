package module

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeNotInstalled means that a module block has no installed module, or that its source has changed since
	// the last init. Run `guard init`.
	CodeNotInstalled diag.Code = "not-installed"
	// CodeUnreadable means that a configuration file or the list of installed modules cannot be read or parsed.
	CodeUnreadable diag.Code = "unreadable-configuration"
	// CodeUnknownEngine means that guard cannot find the engine, or cannot tell whether it is Terraform or OpenTofu.
	// Set `GUARD_ENGINE`, or give the command `-cli`.
	CodeUnknownEngine diag.Code = "unknown-engine"
	// CodeUnknownArgument means that a module block sets an argument for which the module has no variable.
	// Correct its name, or remove it.
	CodeUnknownArgument diag.Code = "unknown-argument"
	// CodeNoMatch means that an address pattern matches nothing. After an upgrade, the module may have
	// renamed the resource.
	CodeNoMatch diag.Code = "no-match"
)

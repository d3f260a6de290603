package module

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeNotInstalled = diag.OfAnyCommand.Finding("not-installed",
		"A module block has no installed module, or its source has changed since the last init. Run `guard init`, "+
			"or give `guard audit` or `guard why` the option `-download`.")
	CodeUnreadable = diag.OfAnyCommand.Code("unreadable-configuration",
		"A configuration file or the list of installed modules cannot be read or parsed.")
	CodeUnknownEngine = diag.OfAnyCommand.Code("unknown-engine",
		"Guard cannot find the engine, or cannot tell whether it is Terraform or OpenTofu. Set `GUARD_ENGINE`, or "+
			"give the command `-cli`.")
	CodeUnknownArgument = diag.OfAnyCommand.Finding("unknown-argument",
		"A module block sets an argument for which the module has no variable. Correct its name, or remove it.")
	CodeNoMatch = diag.OfAnyCommand.Code("no-match",
		"An address pattern matches nothing. After an upgrade, the module may have renamed the resource.")
)

package engines

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var CodeUnsupported = diag.OfValues.Finding("engine-unsupported",
	"The engine in use, or a release that `-engine` names, lacks a function, block or argument, or does not "+
		"meet a `required_version`. Use the polyfill that the message names, or a newer release.")

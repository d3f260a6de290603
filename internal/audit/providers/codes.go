package providers

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeInvalidResource = diag.OfProviders.Finding("invalid-resource",
		"A block does not fit its provider's schema. Its type, an argument or a nested block does not exist, a required one "+
			"is missing, a read-only one is set, or a value has the wrong type.")
	CodeRefused = diag.OfProviders.Finding("provider-refused",
		"The provider refuses a value, or a combination of arguments. Change the value.")
	CodeDeprecated = diag.OfProviders.Finding("deprecated",
		"The provider warns of something, most often of an argument that it will remove. It is a note in a downloaded module.")
	CodeUnavailable = diag.OfProviders.Finding("provider-unavailable",
		"A provider is not installed, is tracked by git, has crashed or does not answer. It is a warning, and the provider's "+
			"resources count as not checked.")
)

package audit

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/ignore"
)

var ignorable = ignore.Codes{
	CodeDroppedAttribute, CodeInvalidValue, CodeMissingArgument,
	module.CodeNotInstalled, CodeUndeclaredVariable, module.CodeUnknownArgument,
}

// ValidateIgnore checks an entry of the form CODE or CODE:PATTERN. Its error completes a sentence about the entry.
func ValidateIgnore(entry string) error { return ignorable.Validate(entry) }

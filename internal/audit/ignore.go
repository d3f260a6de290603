package audit

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/engines"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/ignore"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/inputs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/values"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/why"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

var ignorable = ignore.Codes{
	inputs.CodeDroppedAttribute, engines.CodeUnsupported, inputs.CodeInvalidValue, inputs.CodeMissingArgument,
	module.CodeNotInstalled, inputs.CodeUndeclaredVariable, module.CodeUnknownArgument,
	inputs.CodeUnreadAttribute, inputs.CodeImpossibleRead,
	values.CodeCycle, values.CodeFailedExpression, values.CodeFailedPrecondition, values.CodeFailedValidation,
	values.CodeUnknownReference, why.CodeDeferredData, why.CodeUnknownInstances, diag.CodeUndecided,
}

// ValidateIgnore checks an entry of the form CODE or CODE:PATTERN. Its error completes a sentence about the entry.
func ValidateIgnore(entry string) error { return ignorable.Validate(entry) }

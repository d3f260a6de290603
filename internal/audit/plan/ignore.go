package plan

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/ignore"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/why"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

var ignorable = ignore.Codes{
	CodeDataLoss, CodeLooksMoved,
	CodeBarredZone, network.CodeCIDROutside, network.CodeCIDROverlap, CodeCIDRReused, network.CodeCIDRSize,
	zones.CodeLimitedZone, zones.CodeRepeatedZone, CodeRulesSkipped, CodeTooFewZones, zones.CodeUnknownZone,
	CodeDuplicateName, CodeTwoOwners,
	why.CodeDeferredData, why.CodeUnknownInstances,
}

// ValidateIgnore checks an entry of the form CODE or CODE:PATTERN. Its error completes a sentence about the entry.
func ValidateIgnore(entry string) error { return ignorable.Validate(entry) }

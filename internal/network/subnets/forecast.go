package subnets

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// Foresee is Plan for the audit, which has no state.
func Foresee(arguments cty.Value) network.Forecast {
	request := RequestOf(arguments)
	result := Plan(request, nil)
	forecast := network.Forecast{IsChosen: true, Unless: "the subnets can have other ranges in state"}
	if !result.Diagnostics.HasErrors() {
		forecast.Exports = result.Exports(request)
	}
	for _, found := range result.Diagnostics {
		// Only this failure depends on where the allocator puts a subnet. If a pool has no room, no placement fits.
		if found.Code == network.CodeCIDRSize && found.Path.Equals(cty.GetAttrPath("cidr_blocks")) {
			forecast.Likely = append(forecast.Likely, found)
		} else {
			forecast.Diagnostics = append(forecast.Diagnostics, found)
		}
	}
	return forecast
}

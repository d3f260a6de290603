package network

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// A Forecast is what the provider will plan for a new guard_availability_zones or guard_subnets, as far as that can be
// told with no state and no connection.
type Forecast struct {
	// Diagnostics are those of the plan, before the block's severity and the provider's mode apply.
	Diagnostics diag.Diagnostics
	// Likely are further ones that the plan may not have. Unless completes "This is a warning, because ..." for them.
	Likely diag.Diagnostics
	Unless string
	// AsksAccount is set where the plan looks up more in the user's account.
	AsksAccount bool

	// Exports are the attributes that the provider computes.
	Exports map[string]cty.Value
	// IsChosen is set where they are guard's own choice, so that a resource which is in state keeps an earlier one.
	IsChosen bool
}

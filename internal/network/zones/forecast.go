package zones

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// Foresee is Plan for the audit, which has no state and asks no account. The provider's Live must be null or unknown.
func Foresee(arguments cty.Value, provider Provider) network.Forecast {
	request, err := RequestOf(arguments, provider)
	if err != nil {
		return network.Forecast{Diagnostics: diag.Diagnostics{diag.FromError(err)}}
	}
	// What Plan says while the lookup is unknown holds whatever the account answers.
	certain := Plan(context.Background(), request, nil)
	forecast := network.Forecast{
		Diagnostics: certain.Diagnostics, Exports: certain.Exports(request), IsChosen: !request.Zones.Set,
		AsksAccount: request.Live.Unknown && request.Cloud.V == AWS && !request.Available.Set,
	}
	if !forecast.AsksAccount {
		return forecast
	}
	request.Live, request.InstanceTypes, request.catalogStandsIn = Value[Lookup]{}, List{}, true
	forecast.Unless = "the plan asks the AWS account, which can have zones that guard's catalog lacks"
	forecast.Likely = slices.DeleteFunc(Plan(context.Background(), request, nil).Diagnostics, func(likely diag.Diagnostic) bool {
		isSame := func(d diag.Diagnostic) bool { return d.Code == likely.Code && d.Path.Equals(likely.Path) }
		return likely.Code == CodeZonesNotChecked || slices.ContainsFunc(certain.Diagnostics, isSame)
	})
	return forecast
}

package plan

import (
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// regionOf returns the region that an attribute of a resource names or has a zone of. It is "" where that is not known.
func (a *auditor) regionOf(r *resource, attribute string) string {
	if attribute == "" {
		return ""
	}
	region := r.field(attribute)
	switch {
	case region.unknown || region.sensitive:
		return ""
	case r.cloud == network.Azure:
		return r.cloud.CanonicalRegion(region.text)
	case r.cloud == network.GCP:
		name := region.text[strings.LastIndex(region.text, "/")+1:]
		if !hasRegionForm(name) {
			return catalog.GCP().RegionOf(name)
		}
		return name
	case region.text != "":
		return region.text
	}
	// Before version 6 of the AWS provider, only the provider block has the region.
	provider := a.providerOf(r)
	if _, cached := a.providerRegions[provider]; !cached {
		a.providerRegions[provider] = a.tracer.providerRegion(provider)
	}
	return a.providerRegions[provider]
}

// hasRegionForm tells Google's regions, such as us-east1, from its zones, which end with a letter.
func hasRegionForm(text string) bool { return strings.TrimRight(text, "0123456789") != text }

// providerRegion returns the region that a provider block sets, or "".
func (t *tracer) providerRegion(provider *tfjson.ProviderConfig) string {
	if provider == nil || provider.Expressions["region"] == nil {
		return ""
	}
	recorded := provider.Expressions["region"]
	if constant, isConstant := recorded.ConstantValue.(string); isConstant {
		return constant
	}
	scope := t.top
	if scope == nil || provider.ModuleAddress != "" {
		return ""
	}
	block := scope.Module.Config.Providers[module.ProviderName{Local: provider.Name, Alias: provider.Alias}]
	if block == nil || !t.agreement.ofArgument(block.Arguments["region"], recorded) {
		return ""
	}
	region := scope.Argument(block.Arguments["region"])
	if region.IsMarked() || !region.IsKnown() || region.IsNull() || region.Type() != cty.String {
		return ""
	}
	return region.AsString()
}

// partitionOf returns "" for an ordinary region.
func partitionOf(region string) string {
	for _, prefix := range []string{"cn-", "us-gov-", "us-iso-", "us-isob-", "us-isof-", "eu-isoe-", "eusc-"} {
		if strings.HasPrefix(region, prefix) {
			return prefix
		}
	}
	return ""
}

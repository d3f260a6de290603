package resources

import (
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// regionOf returns the region that an attribute of a resource names or has a zone of. It is "" where that is not known.
func regionOf(r *snapshot.Resource, attribute string) string {
	if attribute == "" {
		return ""
	}
	region := r.Field(attribute)
	switch {
	case region.Unknown || region.Sensitive:
		return ""
	case r.Cloud == network.Azure:
		return r.Cloud.CanonicalRegion(region.Text)
	case r.Cloud == network.GCP:
		name := region.Text[strings.LastIndex(region.Text, "/")+1:]
		if !hasRegionForm(name) {
			return catalog.GCP().RegionOf(name)
		}
		return name
	case region.Text != "":
		return region.Text
	}
	// Before version 6 of the AWS provider, only the provider block has the region.
	return r.ProviderBlock().Region
}

// hasRegionForm tells Google's regions, such as us-east1, from its zones, which end with a letter.
func hasRegionForm(text string) bool { return strings.TrimRight(text, "0123456789") != text }

// partitionOf returns "" for an ordinary region.
func partitionOf(region string) string {
	for _, prefix := range []string{"cn-", "us-gov-", "us-iso-", "us-isob-", "us-isof-", "eu-isoe-", "eusc-"} {
		if strings.HasPrefix(region, prefix) {
			return prefix
		}
	}
	return ""
}

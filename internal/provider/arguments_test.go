package provider

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/subnets"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

// An argument that the audit does not know would be missing from its forecast.
func TestTheAuditKnowsEveryArgumentOfZonesAndSubnets(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		resource resource.Resource
		known    cty.Type
	}{{&zonesResource{}, zones.Arguments}, {subnetsResource{}, subnets.Arguments}} {
		var response resource.SchemaResponse
		test.resource.Schema(t.Context(), resource.SchemaRequest{}, &response)
		arguments := map[string]cty.Type{}
		for name, attribute := range response.Schema.Attributes {
			if attribute.IsOptional() || attribute.IsRequired() {
				encoded, _ := attribute.GetType().TerraformType(t.Context()).MarshalJSON() //nolint:staticcheck // It is the protocol's form of a type.
				arguments[name], _ = json.UnmarshalType(encoded)
			}
		}
		if schema := cty.Object(arguments); !schema.Equals(test.known) {
			t.Errorf("the schema has %#v, and the audit %#v", schema, test.known)
		}
	}
}

package provider_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// BenchmarkPlanCheck is the provider's share of planning one guard_check, for profiles.
func BenchmarkPlanCheck(b *testing.B) {
	server := provider.NewServer("test")
	_, err := server.GetProviderSchema(b.Context(), &tfprotov6.GetProviderSchemaRequest{})
	acctest.Must(b, err)

	for _, size := range []int{1, 200, 2000} {
		asserts, names := make([]cty.Value, size), make([]cty.Value, size)
		for i := range size {
			names[i] = cty.StringVal(fmt.Sprint("name-", i))
			asserts[i] = cty.ObjectVal(map[string]cty.Value{"condition": cty.True, "error_message": names[i], "severity": cty.NullVal(cty.String)})
		}
		for _, row := range []struct {
			name           string
			asserts, value cty.Value
		}{
			{"asserts", cty.ListVal(asserts), cty.NullVal(cty.DynamicPseudoType)},
			{"set", cty.ListVal(asserts[:1]), cty.SetVal(names)},
		} {
			none := cty.NullVal(cty.DynamicPseudoType)
			attributes := map[string]cty.Value{
				"assert": row.asserts, "value": none, "errors": none, "warnings": none,
				"passed": cty.NullVal(cty.Bool), "failures": cty.NullVal(cty.List(cty.String)),
			}
			schemaType := cty.ObjectVal(attributes).Type()
			attributes["value"] = row.value
			encode := func(value cty.Value) *tfprotov6.DynamicValue {
				packed, err := msgpack.Marshal(value, schemaType)
				acctest.Must(b, err)
				return &tfprotov6.DynamicValue{MsgPack: packed}
			}
			config, prior := encode(cty.ObjectVal(attributes)), encode(cty.NullVal(schemaType))

			b.Run(fmt.Sprintf("%s=%d", row.name, size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					validated, err := server.ValidateResourceConfig(b.Context(), &tfprotov6.ValidateResourceConfigRequest{TypeName: "guard_check", Config: config})
					acctest.Must(b, err)
					planned, err := server.PlanResourceChange(b.Context(), &tfprotov6.PlanResourceChangeRequest{TypeName: "guard_check", Config: config, ProposedNewState: config, PriorState: prior})
					acctest.Must(b, err)
					if diags := append(validated.Diagnostics, planned.Diagnostics...); len(diags) > 0 {
						b.Fatal(diags[0])
					}
				}
			})
		}
	}
}

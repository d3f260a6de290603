package provider_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// BenchmarkCallFunction is the provider's share of one small call, without gRPC, for profiles.
func BenchmarkCallFunction(b *testing.B) {
	server := provider.NewServer("test")
	packed, err := msgpack.Marshal(cty.StringVal("a%201"), cty.String)
	acctest.Must(b, err)
	request := &tfprotov6.CallFunctionRequest{Name: "urldecode", Arguments: []*tfprotov6.DynamicValue{{MsgPack: packed}}}
	b.ReportAllocs()
	for b.Loop() {
		if response, err := server.CallFunction(b.Context(), request); err != nil || response.Error != nil {
			b.Fatal(err, response)
		}
	}
}

package plugin_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAProviderJudgesABodyOverEitherProtocol(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		binary, typeName, argument string
		protocol                   int
		good, bad                  cty.Value
	}{
		{acctest.InstalledProvider(t, "random"), "random_password", "length", 5, cty.NumberIntVal(8), cty.NumberIntVal(-1)},
		{acctest.ProviderBinary(t), "guard_availability_zones", "severity", 6, cty.StringVal("warning"), cty.StringVal("fatal")},
	} {
		process, err := plugin.Start(t.Context(), test.binary, nil, time.Minute)
		acctest.Must(t, err)
		defer process.Close()
		schemas, err := process.Schemas(t.Context())
		acctest.Must(t, err)
		subject := plugin.Subject{Kind: addrs.Managed, Type: test.typeName}
		schema, err := schemas.Of(subject)
		acctest.Must(t, err)
		if process.Protocol != test.protocol || !slices.Contains(schemas.Types(addrs.Managed), test.typeName) {
			t.Fatalf("protocol %d, with the types %q", process.Protocol, schemas.Types(addrs.Managed))
		}

		isRefused := func(value cty.Value) bool {
			body, err := schema.Encode(schema.Fill(map[string]cty.Value{test.argument: value}))
			acctest.Must(t, err)
			told, err := process.Validate(t.Context(), subject, body)
			acctest.Must(t, err)
			return slices.ContainsFunc(told, func(one plugin.Diagnostic) bool {
				return one.IsError() && one.Attribute.Cty().Equals(cty.GetAttrPath(test.argument))
			})
		}
		if isRefused(test.good) || !isRefused(test.bad) || isRefused(cty.UnknownVal(test.bad.Type())) {
			t.Errorf("%s must refuse the bad %s, and no other", test.typeName, test.argument)
		}
		if err := process.Call(t.Context(), "Guess", nil, nil); err == nil || !strings.Contains(err.Error(), "no call Guess") {
			t.Errorf("a call that the protocol lacks gave %v", err)
		}
	}
}

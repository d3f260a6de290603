package server_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider/server"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

type emptyProvider struct{ tfprotov6.ProviderServer }

func (emptyProvider) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &tfprotov6.GetProviderSchemaResponse{}, nil
}

func (emptyProvider) GetMetadata(context.Context, *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	return &tfprotov6.GetMetadataResponse{}, nil
}

func callWith(t *testing.T, impl function.ImplFunc, args ...cty.Value) *tfprotov6.CallFunctionResponse {
	t.Helper()
	server := server.Wrap(emptyProvider{}, map[string]*function.Spec{"f": {
		Params:   []function.Parameter{{Name: "first", Type: cty.DynamicPseudoType, AllowUnknown: true, AllowNull: true, AllowDynamicType: true}},
		VarParam: &function.Parameter{Name: "rest", Type: cty.DynamicPseudoType},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     impl,
	}})
	request := &tfprotov6.CallFunctionRequest{Name: "f"}
	for _, arg := range args {
		packed, err := msgpack.Marshal(arg, cty.DynamicPseudoType)
		acctest.Must(t, err)
		request.Arguments = append(request.Arguments, &tfprotov6.DynamicValue{MsgPack: packed})
	}
	response, err := server.CallFunction(t.Context(), request)
	acctest.Must(t, err)
	return response
}

func first(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0], nil }

func nested(levels int) cty.Value {
	value := cty.True
	for range levels {
		value = cty.TupleVal([]cty.Value{value})
	}
	return value
}

func TestValuesComeBackWhole(t *testing.T) {
	for name, value := range map[string]cty.Value{
		"a refined string":   cty.UnknownVal(cty.String).Refine().NotNull().StringPrefixFull("arn:").NewValue(),
		"a refined part":     cty.ObjectVal(map[string]cty.Value{"a": cty.UnknownVal(cty.List(cty.Bool)).Refine().CollectionLengthLowerBound(2).NewValue()}),
		"a typed null":       cty.NullVal(cty.Set(cty.Number)),
		"the deepest value":  nested(limits.MaxDepth),
		"the largest result": cty.StringVal(strings.Repeat("a", limits.MaxResultBytes)),
	} {
		response := callWith(t, first, value)
		if response.Error != nil {
			t.Fatalf("%s: %s", name, response.Error.Text)
		}
		if got, err := msgpack.Unmarshal(response.Result.MsgPack, cty.DynamicPseudoType); err != nil || !got.RawEquals(value) {
			t.Errorf("%s did not come back equal: %v", name, err)
		}
	}
}

func TestErrors(t *testing.T) {
	const noArgument = -1
	failing := func(err error) function.ImplFunc {
		return func([]cty.Value, cty.Type) (cty.Value, error) { return cty.NilVal, err }
	}
	returning := func(value cty.Value) function.ImplFunc {
		return func([]cty.Value, cty.Type) (cty.Value, error) { return value, nil }
	}
	for _, row := range []struct {
		name   string
		impl   function.ImplFunc
		last   cty.Value
		text   string
		blamed int64
	}{
		{"a plain error", failing(errors.New("no good")), cty.True, "no good", noArgument},
		{"a blamed argument", failing(function.NewArgErrorf(1, "too small")), cty.True, "too small", 1},
		{"a null among the variadic arguments", first, cty.NullVal(cty.String), "must not be null", 2},
		{"too deep an argument", first, nested(limits.MaxDepth + 1), "limit of 256 levels", 2},
		{"too deep a result", returning(nested(limits.MaxDepth + 1)), cty.True, "limit of 256 levels", noArgument},
		{"too large a result", returning(cty.StringVal(strings.Repeat("a", limits.MaxResultBytes+1))), cty.True, "limit of 32 MiB", noArgument},
		{"too long a number", returning(cty.MustParseNumberVal("1e30000000")), cty.True, "exponent", noArgument},
		{"a panic", func([]cty.Value, cty.Type) (cty.Value, error) { panic("CANARY") }, cty.True, "f had an internal error", noArgument},
		{"a panic outside the function", returning(cty.TupleVal([]cty.Value{cty.NilVal})), cty.True, "f had an internal error", noArgument},
		{"a result with a mark", returning(cty.StringVal("a").Mark("CANARY")), cty.True, "cannot be sent back", noArgument},
	} {
		failure := callWith(t, row.impl, cty.True, cty.True, row.last).Error
		if failure == nil {
			t.Fatalf("%s: no error", row.name)
		}
		blamed := int64(noArgument)
		if failure.FunctionArgument != nil {
			blamed = *failure.FunctionArgument
		}
		if !strings.Contains(failure.Text, row.text) || strings.Contains(failure.Text, "CANARY") || blamed != row.blamed {
			t.Errorf("%s: got %q on argument %d, want %q on %d", row.name, failure.Text, blamed, row.text, row.blamed)
		}
	}
}

func TestFunctionsAreListedThreeWays(t *testing.T) {
	server := server.Wrap(emptyProvider{}, map[string]*function.Spec{"f": {
		Description: "Does one thing. And says more.",
		Params:      []function.Parameter{{Name: "names", Type: cty.Map(cty.Set(cty.Number)), AllowNull: true}},
		Type:        function.StaticReturnType(cty.List(cty.String)),
	}})
	schema, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	acctest.Must(t, err)
	metadata, err := server.GetMetadata(t.Context(), &tfprotov6.GetMetadataRequest{})
	acctest.Must(t, err)
	listed, err := server.GetFunctions(t.Context(), &tfprotov6.GetFunctionsRequest{})
	acctest.Must(t, err)

	if len(metadata.Functions) != 1 || metadata.Functions[0].Name != "f" {
		t.Errorf("the metadata lists %v", metadata.Functions)
	}
	for _, f := range []*tfprotov6.Function{schema.Functions["f"], listed.Functions["f"]} {
		parameter := f.Parameters[0]
		if f.Summary != "Does one thing." || !f.Return.Type.Equal(tftypes.List{ElementType: tftypes.String}) ||
			!parameter.Type.Equal(tftypes.Map{ElementType: tftypes.Set{ElementType: tftypes.Number}}) || !parameter.AllowNullValue || parameter.AllowUnknownValues {
			t.Errorf("got %+v with %+v", f, parameter)
		}
	}
}

package provider

import (
	"context"
	"maps"
	"math/big"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// Raw protocol values are used for dynamic attributes, which must pass through untouched whatever their type,
// and for guard_check, where the framework's reflection would slow down a plan of thousands of checks.

// rawAs reads a value as T. Null, unknown and a value of another type read as zero.
func rawAs[T bool | string | big.Float | []tftypes.Value | map[string]tftypes.Value](value tftypes.Value) (read T) {
	if isSet(value) {
		_ = value.As(&read)
	}
	return read
}

// attributesOf returns the attributes of an object or the elements of a map. They must not be changed.
func attributesOf(value tftypes.Value) map[string]tftypes.Value {
	return rawAs[map[string]tftypes.Value](value)
}

// elementsOf returns the elements of a list, set or tuple. They must not be changed.
func elementsOf(value tftypes.Value) []tftypes.Value { return rawAs[[]tftypes.Value](value) }

func isSet(value tftypes.Value) bool { return value.IsKnown() && !value.IsNull() }

// withAttributes returns a copy of an object with some attributes replaced.
func withAttributes(object tftypes.Value, replacements map[string]tftypes.Value) tftypes.Value {
	attributes := maps.Clone(attributesOf(object))
	maps.Copy(attributes, replacements)
	return tftypes.NewValue(object.Type(), attributes)
}

// toRaw converts a value of one of the framework's own types, for which the conversion cannot fail.
func toRaw(ctx context.Context, value attr.Value) tftypes.Value {
	raw, _ := value.ToTerraformValue(ctx)
	return raw
}

// sameValue compares as the engines do. By tftypes' own comparison, a number such as pow(2, 0.5) never equals its stored self.
func sameValue(a, b tftypes.Value) bool {
	if a.IsNull() || b.IsNull() {
		return a.IsNull() && b.IsNull()
	}
	if !a.IsFullyKnown() {
		return false
	}
	first, firstErr := toCty(a)
	second, secondErr := toCty(b)
	return firstErr == nil && secondErr == nil && first.RawEquals(second)
}

func toCty(value tftypes.Value) (cty.Value, error) {
	encoded, err := tfprotov6.NewDynamicValue(tftypes.DynamicPseudoType, value)
	if err != nil {
		return cty.NilVal, err
	}
	return msgpack.Unmarshal(encoded.MsgPack, cty.DynamicPseudoType)
}

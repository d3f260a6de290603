package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// Checks and anchors work on the protocol's own values. That hands a value of any type
// on untouched, and spares a plan of thousands of guards the framework's reflection.

// rawAs reads a value as T, which the schema or the caller has made sure of. Null and unknown read as zero.
func rawAs[T bool | string | []tftypes.Value | map[string]tftypes.Value](value tftypes.Value) T {
	var read T
	if isSet(value) {
		if err := value.As(&read); err != nil {
			panic(err)
		}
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

// toRaw converts one of the framework's basic values, which cannot fail.
func toRaw(ctx context.Context, value attr.Value) tftypes.Value {
	raw, err := value.ToTerraformValue(ctx)
	if err != nil {
		panic(err)
	}
	return raw
}

// sameValue compares as the engines do. By tftypes' own comparison, a number such as pow(2, 0.5) never equals its stored self.
func sameValue(a, b tftypes.Value) bool {
	if a.IsNull() || b.IsNull() {
		return a.IsNull() && b.IsNull()
	}
	return a.IsFullyKnown() && toCty(a).RawEquals(toCty(b))
}

// toCty converts a value that came from the engine's own cty, which cannot fail.
func toCty(value tftypes.Value) cty.Value {
	encoded, err := tfprotov6.NewDynamicValue(tftypes.DynamicPseudoType, value)
	if err != nil {
		panic(err)
	}
	converted, err := msgpack.Unmarshal(encoded.MsgPack, cty.DynamicPseudoType)
	if err != nil {
		panic(err)
	}
	return converted
}

// keepPrior plans the prior value of an argument whose change is no change. The engines allow that where neither is null.
// It must not depend on whether the configured value is known, as the plan at apply has to come out the same.
func keepPrior(configured, prior tftypes.Value) tftypes.Value {
	if configured.IsNull() || prior.IsNull() {
		return configured
	}
	return prior
}

// planBlocks plans each block with the replacements that plan returns for it and its predecessor.
// Where blocks were added or removed there is no telling which was which, so none has a predecessor.
func planBlocks(configured, prior tftypes.Value, plan func(configured, prior map[string]tftypes.Value) map[string]tftypes.Value) tftypes.Value {
	blocks, priorBlocks := elementsOf(configured), elementsOf(prior)
	if len(blocks) == 0 {
		return configured
	}
	if len(blocks) != len(priorBlocks) {
		priorBlocks = make([]tftypes.Value, len(blocks))
	}
	planned := make([]tftypes.Value, len(blocks))
	for i, block := range blocks {
		planned[i] = block
		if block.IsKnown() {
			planned[i] = withAttributes(block, plan(attributesOf(block), attributesOf(priorBlocks[i])))
		}
	}
	return tftypes.NewValue(configured.Type(), planned)
}

package polyfill

import (
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/ctystrings"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/text/unicode/norm"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// assumption ends the description of each function that refines an unknown value.
const assumption = " See [planning with unknown values](../guides/both-engines.md#plan-with-unknown-values)."

var assumeNotNullSpec = &function.Spec{
	Description: "Declares that a value is not null. Then `!= null` is known at plan, even if the value is unknown." + assumption,
	Params: []function.Parameter{builtin.AnyValue("value", "The value. If its type is also unknown, "+
		"the function has no effect: give it a type with `convert` first.")},
	Type: function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		switch value := args[0]; {
		case value.IsNull():
			return cty.NilVal, function.NewArgErrorf(0, "the value was assumed not to be null, but it is null")
		case value.IsKnown():
			return value, nil
		case value.Type() == cty.DynamicPseudoType:
			// OpenTofu refuses this. But Terraform validates before each plan, and there the outputs of modules have no
			// type, nor in 1.8 has any attribute of a resource, so a refusal would stop plans that have all they need.
			return value, nil
		default:
			return value.RefineNotNull(), nil
		}
	},
}

var assumeStringPrefixSpec = &function.Spec{
	Description: "Declares how a string begins. " +
		"Then `startswith` and `!= \"\"` can be known at plan, even if the string is unknown. " +
		"End the prefix with punctuation: the plan ignores a last character that could combine with the next one, such as a letter. " +
		"Null passes." + assumption,
	Params: []function.Parameter{
		{Name: "value", Description: "The string.", Type: cty.String, AllowNull: true, AllowUnknown: true},
		{Name: "prefix", Description: "What it begins with, such as `arn:`.", Type: cty.String},
	},
	Type: function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		value, prefix := args[0], args[1].AsString()
		broken := function.NewArgErrorf(0, "the string does not begin with the assumed prefix")
		switch {
		case value.IsNull():
			return value, nil
		case value.IsKnown():
			// The prefix's last letter may have merged with an accent that follows it.
			if !strings.HasPrefix(value.AsString(), prefix) && !strings.HasPrefix(norm.NFD.String(value.AsString()), norm.NFD.String(prefix)) {
				return cty.NilVal, broken
			}
			return value, nil
		}
		known, safe := value.Range().StringPrefix(), ctystrings.SafeKnownPrefix(prefix)
		if !strings.HasPrefix(known, safe) && !strings.HasPrefix(safe, known) {
			return cty.NilVal, broken
		}
		return value.Refine().StringPrefix(prefix).NewValue(), nil
	},
}

var assumeEqualSpec = &function.Spec{
	Description: "Declares what an unknown value will be, and returns that value at plan. " +
		"It converts `actual` to the type of `expected`. " +
		"It fails if the two are known to differ, and otherwise returns `expected`." + assumption,
	Params: []function.Parameter{
		builtin.AnyValue("actual", "The value that may be unknown until apply."),
		builtin.AnyValue("expected", "What it will be."),
	},
	Type: function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		expected := args[1]
		actual, err := safehcl.Convert(args[0], expected.Type())
		if err != nil {
			return cty.NilVal, function.NewArgErrorf(0, "the value does not convert to the expected value's type: %s", safehcl.WithPath(err))
		}
		if err := difference(actual, expected, nil); err != nil {
			return cty.NilVal, function.NewArgError(0, safehcl.WithPath(err))
		}
		return expected, nil
	},
}

// difference finds the first place where two values are known to differ.
// Equals alone gives up at the first unknown part, and meets an object's parts in random order.
func difference(actual, expected cty.Value, path cty.Path) error {
	differs := func() error { return path.NewError(errors.New("the value is not the one that was assumed")) }
	if !hasPlacedParts(actual) || !hasPlacedParts(expected) {
		if actual.Equals(expected).RawEquals(cty.False) {
			return differs()
		}
		return nil
	}
	if actual.LengthInt() != expected.LengthInt() {
		return differs()
	}
	parts := actual.ElementIterator()
	for key, part := range expected.Elements() {
		parts.Next()
		actualKey, actualPart := parts.Element()
		if !actualKey.RawEquals(key) {
			return differs()
		}
		place := path.Index(key)
		if expected.Type().IsObjectType() {
			place = path.GetAttr(key.AsString())
		}
		if err := difference(actualPart, part, place); err != nil {
			return err
		}
	}
	return nil
}

func hasPlacedParts(value cty.Value) bool {
	return value.IsKnown() && !value.IsNull() && value.CanIterateElements() && !value.Type().IsSetType()
}

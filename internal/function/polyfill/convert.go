package polyfill

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

var convertSpec = &function.Spec{
	Description: "Converts a value to a type, as Terraform 1.15's `convert` does. " +
		"The result is what a variable of that type would contain: " +
		"optional attributes get their defaults, and undeclared ones are dropped. " +
		"Unknown parts stay unknown. To get an error for a dropped attribute, use `conform`.",
	Params: []function.Parameter{
		builtin.AnyValue("value", "The value to convert."),
		{Name: "type", Description: "A type as a `variable` block declares it, but in a string: `\"list(string)\"`.", Type: cty.String},
	},
	Type: function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		ty, err := safehcl.ParseType(args[1].AsString())
		if err != nil {
			return cty.NilVal, function.NewArgError(1, err)
		}
		converted, err := ty.Convert(args[0])
		if err != nil {
			return cty.NilVal, function.NewArgError(0, safehcl.WithPath(err))
		}
		return converted, nil
	},
}

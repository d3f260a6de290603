package function

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/shape"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/varflag"
)

const rawValueNote = "Pass the [raw value](../guides/validating-inputs.md#catch-misspelled-attributes): " +
	"a typed variable has already lost its undeclared attributes."

var typeParam = function.Parameter{
	Name:        "type",
	Description: "A type as a `variable` block declares it, in a string, such as `\"list(object({ size = optional(number, 1) }))\"`.",
	Type:        cty.String,
}

func checkTypeSpec() *function.Spec {
	ty := typeParam
	ty.AllowUnknown = true
	return rule("Finds every way in which a value does not match a type. "+
		"It reports missing attributes, wrong types, and attributes that Terraform would silently drop, "+
		"with up to three similar names. "+
		"Messages give paths such as `[0].size`, with `[*]` for an element of a set.\n\n"+rawValueNote,
		func(args []cty.Value) (finding.Result, error) {
			if !args[1].IsKnown() {
				return finding.Result{Undecided: !args[0].IsNull()}, nil
			}
			ty, err := safehcl.ParseType(args[1].AsString())
			if err != nil {
				return finding.Result{}, blame(1, err)
			}
			return shape.Check(args[0], ty)
		},
		subject("value", "The value to check. Null passes."), ty)
}

func conformSpec() *function.Spec {
	return conversion("Converts a value to a type, and fails where Terraform would drop an attribute. "+
		"It applies the defaults of optional attributes, and its error lists every problem that `check_type` finds. "+
		"Known parts stay known, and unknown ones are checked once they are known.\n\n"+rawValueNote,
		cty.DynamicPseudoType, shape.Conform)
}

func fillSpec() *function.Spec {
	return conversion("Converts a value to a type, and sets each missing attribute to null. "+
		"An undeclared attribute is dropped if it is null, and is an error otherwise. Apart from that, it works like `conform`.\n\n"+
		"Use it with `input_types` from `guard_module` to call versions of a module that require different attributes. "+
		"The module must accept null for them. "+
		"An undeclared attribute that is unknown is dropped at plan, and may fail only on the next plan.",
		cty.DynamicPseudoType, shape.Fill)
}

func encodeVarSpec() *function.Spec {
	return conversion("Returns the text for `-var` or `TF_VAR_` that sets a variable of the given type to exactly this value. "+
		"JSON is [not a safe encoding](../guides/validating-inputs.md#check-values-from-a-wrapper). "+
		"For a variable that declares no type, pass `\"string\"`, not the `\"any\"` that `guard_module` lists for it.\n\n"+
		"The value must fit the type, as for `conform`. "+
		"To pass null to a `string`, `number` or `bool`, use a variables file instead. "+
		"Where the type says `any`, a list or a set arrives as a tuple, and a map as an object. "+
		"The text is not quoted for a shell, so pass it in an environment variable or a list of arguments.",
		cty.String, varflag.Encode)
}

// conversion is the spec of a function of a value and a type.
func conversion(description string, returns cty.Type, convert func(cty.Value, safehcl.Type) (cty.Value, error)) *function.Spec {
	return &function.Spec{
		Description: description,
		Params:      []function.Parameter{subject("value", "The value to convert."), typeParam},
		Type:        function.StaticReturnType(returns),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			ty, err := safehcl.ParseType(args[1].AsString())
			if err != nil {
				return cty.NilVal, blame(1, err)
			}
			result, err := convert(args[0], ty)
			return result, blame(0, err)
		},
	}
}

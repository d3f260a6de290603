package function

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/shape"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/varflag"
)

const rawValueNote = "A typed variable has lost its undeclared attributes before any provider sees it, " +
	"so pass the raw value: the caller's literal, decoded YAML, or a variable of type `any`."

var typeParam = function.Parameter{
	Name:        "type",
	Description: "A type as a `variable` block declares it, in a string, such as `\"list(object({ size = optional(number, 1) }))\"`.",
	Type:        cty.String,
}

func checkTypeSpec() *function.Spec {
	ty := typeParam
	ty.AllowUnknown = true
	return rule("Finds all that keeps a value from fitting a type. "+
		"That is each missing attribute, each wrong type, and each attribute that Terraform would drop in silence, with the nearest name. "+
		"Messages give paths such as `[0].size`, with `[*]` for an element of a set, and never a value.\n\n"+rawValueNote,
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
		subject("value", "The value to check. Null has no problems."), ty)
}

func conformSpec() *function.Spec {
	return conversion("Converts a value to a type, and fails where Terraform would drop an attribute. "+
		"It applies the defaults of optional attributes, and its error lists all that `check_type` finds. "+
		"Known parts stay known, and unknown ones are judged once they are known.\n\n"+rawValueNote,
		cty.DynamicPseudoType, shape.Conform)
}

func fillSpec() *function.Spec {
	return conversion("Converts a value to a type, with null for each required attribute that it lacks. "+
		"An undeclared attribute is dropped if it is null, and is an error otherwise. In all else it is `conform`.\n\n"+
		"With a type from the `input_types` of `guard_module`, one caller works with versions of a module that require different attributes. "+
		"The module must accept null for them. An undeclared attribute that is unknown is dropped at plan, and may fail only on the next plan.",
		cty.DynamicPseudoType, shape.Fill)
}

func encodeVarSpec() *function.Spec {
	return conversion("Returns the text for `-var` or `TF_VAR_` that gives a variable of a type exactly this value. "+
		"A `string`, `number` or `bool` variable takes its text as it is, and any other parses it as HCL, so JSON is not a safe encoding. "+
		"For a variable that declares no type, pass `\"string\"`, not the `\"any\"` that `guard_module` lists for it.\n\n"+
		"The value must fit the type, as for `conform`. No text gives null to a `string`, `number` or `bool`: that takes a variables file. "+
		"Where the type says `any`, a list or a set arrives as a tuple, and a map as an object. "+
		"The text is not quoted for a shell, so hand it over in an environment variable or a list of arguments.",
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

// Package varflag writes a value as the text that -var and TF_VAR_ turn back into it.
package varflag

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/shape"
)

const useFile = "Put it in a variables file, and pass that with -var-file"

// Encode returns the text that gives a variable of a type the value. It is unknown while a part of the value is.
func Encode(value cty.Value, ty safehcl.Type) (cty.Value, error) {
	value, err := shape.Conform(value, ty)
	if err != nil {
		return cty.NilVal, err
	}

	// The engines take the text of a primitive variable as it is, and parse any other as HCL.
	switch {
	case !value.IsKnown():
	case ty.Constraint.IsPrimitiveType() && value.IsNull():
		return cty.NilVal, fmt.Errorf("-var cannot pass null to a %s variable, "+
			"which would take \"null\" literally. %s", ty.Constraint.FriendlyName(), useFile)
	case ty.Constraint == cty.String && strings.ContainsRune(value.AsString(), 0):
		return cty.NilVal, errors.New("the string contains a NUL character, " +
			"which no argument or environment variable can carry. " + useFile)
	case ty.Constraint == cty.String:
		return value, nil
	}
	text, err := Literal(value)
	if errors.Is(err, errUnknown) {
		return cty.UnknownVal(cty.String).RefineNotNull(), nil
	}
	if err != nil {
		return cty.NilVal, err
	}
	if ty.Constraint.HasDynamicTypes() && !arrivesAs(text, value, ty) {
		return cty.NilVal, errors.New(
			`the text has no types, so Terraform would infer a different value for "any". Declare the variable's type in full`,
		)
	}
	return cty.StringVal(text), nil
}

// arrivesAs reports whether the engine's own search for a common type leaves a value as it is.
// It can fail where a type was all that made two elements alike, as with a list beside a null.
func arrivesAs(text string, value cty.Value, ty safehcl.Type) bool {
	arrived, err := shape.Conform(untyped(value), ty)
	if err != nil {
		return false
	}
	again, err := Literal(arrived)
	return err == nil && again == text
}

// untyped returns what HCL reads from a value's literal.
func untyped(value cty.Value) cty.Value {
	switch ty := value.Type(); {
	case value.IsNull():
		return cty.NullVal(cty.DynamicPseudoType)
	case ty.IsPrimitiveType():
		return value
	case ty.IsMapType() || ty.IsObjectType():
		attributes := value.AsValueMap()
		for name, attribute := range attributes {
			attributes[name] = untyped(attribute)
		}
		return cty.ObjectVal(attributes)
	default:
		return cty.TupleVal(lists.Map(value.AsValueSlice(), untyped))
	}
}

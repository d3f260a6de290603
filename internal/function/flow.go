package function

import (
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
)

const optionalDependencyNote = " On OpenTofu, put one that may be null in brackets, as in `[one(x[*].id)]`."

var requireSpec = &function.Spec{
	Description: "Returns a value, or fails with a message when a condition is false. " +
		"While the condition is unknown, it returns the value, and may not fail until the next plan. " +
		"Use `guard_check` for such conditions.",
	Params: []function.Parameter{
		builtin.AnyValue("value", "The value to return."+bareNullNote),
		{Name: "condition", Description: "What must be true.", Type: cty.Bool, AllowUnknown: true},
		{
			Name:         "message",
			Description:  "The error when the condition is false. It is printed even if it is sensitive.",
			Type:         cty.String,
			AllowNull:    true,
			AllowUnknown: true,
		},
	},
	Type: typeOfFirst,
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		value, condition, message := args[0], args[1], args[2]
		switch {
		case !condition.IsKnown() || condition.True():
			return value, nil
		case !message.IsKnown():
			return cty.NilVal, errors.New("the condition is false, and its message is not known until apply")
		case message.IsNull() || strings.TrimSpace(message.AsString()) == "":
			return cty.NilVal, errors.New("the condition is false, and its message is empty")
		default:
			return cty.NilVal, errors.New(message.AsString())
		}
	},
}

var afterSpec = &function.Spec{
	Description: "Returns a value unchanged, and makes whatever uses it wait for the dependencies. " +
		"It orders resources on create, replace and destroy, and does not defer data sources.",
	Params: []function.Parameter{builtin.AnyValue("value", "The value to return."+bareNullNote)},
	VarParam: new(builtin.AnyValue("dependencies", "Attributes of what must come first. Pass `x.id` rather than `x`: "+
		"one sensitive attribute makes the whole result sensitive."+optionalDependencyNote)),
	Type: typeOfFirst,
	// The references in the call make the edges, so there is nothing to compute.
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0], nil },
}

var deferSpec = &function.Spec{
	Description: "Returns a value only once all its dependencies are known. " +
		"Until then the result is unknown, of the value's type, which defers the data sources that use it.",
	Params: []function.Parameter{builtin.AnyValue("value", "The value to return."+bareNullNote)},
	VarParam: new(builtin.AnyValue("dependencies", "Values that are unknown while there is something to wait for, "+
		"such as an anchor's `ready`."+optionalDependencyNote)),
	Type: typeOfFirst,
	Impl: func(args []cty.Value, ty cty.Type) (cty.Value, error) {
		for _, dependency := range args[1:] {
			if !dependency.IsWhollyKnown() {
				return cty.UnknownVal(ty), nil
			}
		}
		return args[0], nil
	},
}

func typeOfFirst(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil }

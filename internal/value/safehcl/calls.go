package safehcl

import (
	"errors"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// A Caller runs the function of this name. It checks the size of its result, and quotes no value in an error.
// A nil Caller has no functions. Any other also gets try and can.
type Caller func(name string, args []cty.Value) (cty.Value, error)

// function returns a function that HCL passes its arguments to unevaluated, as try and can need.
// For the others, that spares cty's walk over every argument in search of marks.
func (call Caller) function(name string) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Name: "arguments", Type: customdecode.ExpressionClosureType},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return call.run(strings.TrimPrefix(name, "core::"), args)
		},
	})
}

func (call Caller) run(name string, args []cty.Value) (cty.Value, error) {
	switch {
	case call == nil:
		return cty.NilVal, errors.New("functions may not be called here")
	case name == "try":
		return try(args)
	case name == "can":
		return can(args)
	}
	values := make([]cty.Value, len(args))
	for i, arg := range args {
		var err error
		if values[i], err = evaluateArgument(arg); err != nil {
			return cty.NilVal, err
		}
	}
	return call(name, values)
}

// An argumentError is already located, so the call around the argument adds nothing to it.
type argumentError struct{ located *Error }

func (a argumentError) Error() string { return a.located.Error() }
func (a argumentError) Unwrap() error { return a.located }

func evaluateArgument(closure cty.Value) (cty.Value, error) {
	value, diags := customdecode.ExpressionClosureFromVal(closure).Value()
	if diags.HasErrors() {
		return cty.NilVal, argumentError{firstError(diags)}
	}
	return value, nil
}

// try and can replace HCL's tryfunc, which catches the errors of limits, quotes values,
// and evaluates each argument twice, so that nested calls take exponential time.
func try(args []cty.Value) (cty.Value, error) {
	failure := errors.New("try needs at least one argument")
	for _, arg := range args {
		switch value, err := evaluateArgument(arg); {
		case err == nil && value.IsWhollyKnown():
			return value, nil
		case err == nil || !catchable(err):
			return cty.DynamicVal, err
		default:
			failure = errors.New("every argument of try failed, the last " + err.Error())
		}
	}
	return cty.NilVal, failure
}

func can(args []cty.Value) (cty.Value, error) {
	if len(args) != 1 {
		return cty.NilVal, errors.New("can takes one argument")
	}
	switch value, err := evaluateArgument(args[0]); {
	case err != nil && !catchable(err):
		return cty.NilVal, err
	case err == nil && !value.IsWhollyKnown():
		return cty.UnknownVal(cty.Bool), nil
	default:
		return cty.BoolVal(err == nil), nil
	}
}

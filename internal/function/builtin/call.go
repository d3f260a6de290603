// Package builtin holds the pure functions of OpenTofu 1.11. Their results are limited in size, and their errors quote no value.
package builtin

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// An entry is a function with what it takes to call it safely.
type entry struct {
	function.Function

	// check refuses, before the call, arguments that would give a result far past a limit.
	// It sees an unknown or a null only where the parameter allows one, and never an unknown string.
	check func(args []cty.Value) error
	// explain replaces the error of a library function that quotes values.
	explain func(args []cty.Value, err error) error
	// direct, where it answers, takes the place of the function. It spares the walk that cty makes over every argument.
	direct func(args []cty.Value) (result cty.Value, answered bool, err error)
}

// Call runs the function of this name. An error names the function.
func Call(name string, args []cty.Value) (cty.Value, error) {
	f, exists := table()[name]
	if !exists {
		return cty.NilVal, notOffered(name)
	}
	return f.callAs(name, args)
}

// CallFunction runs a function of the caller's own, as Call would.
func CallFunction(name string, f function.Function, args []cty.Value) (cty.Value, error) {
	return entry{Function: f}.callAs(name, args)
}

func (f entry) callAs(name string, args []cty.Value) (cty.Value, error) {
	params := f.Params()
	switch {
	case f.VarParam() == nil && len(args) != len(params):
		return cty.NilVal, fmt.Errorf("%s takes %s, not %d", name, arguments(len(params)), len(args))
	case len(args) < len(params):
		return cty.NilVal, fmt.Errorf("%s takes at least %s, not %d", name, arguments(len(params)), len(args))
	}
	for len(params) < len(args) {
		params = append(params, *f.VarParam())
	}

	result, err := f.call(params, args)
	if argError, ok := errors.AsType[function.ArgError](err); ok {
		// Wrapping it would blame the argument of templatestring that has the same index.
		return cty.NilVal, fmt.Errorf("%s failed on argument %d: %s", name, argError.Index+1, argError.Error())
	}
	if err != nil {
		return cty.NilVal, fmt.Errorf("%s failed: %w", name, err)
	}
	return result, nil
}

func arguments(count int) string {
	if count == 1 {
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", count)
}

func (f entry) call(params []function.Parameter, args []cty.Value) (cty.Value, error) {
	usable := true
	for i, param := range params {
		var err error
		if args[i], err = safehcl.Convert(args[i], param.Type); err != nil {
			return cty.NilVal, blame(i, err)
		}
		if args[i].IsNull() && !param.AllowNull {
			return cty.NilVal, function.NewArgErrorf(i, "it must not be null")
		}
		usable = usable && (args[i].IsKnown() || param.AllowUnknown && param.Type != cty.String)
	}
	if f.direct != nil && usable {
		if result, answered, err := f.direct(args); answered || err != nil {
			return result, err
		}
	}
	if f.check != nil && usable {
		if err := f.check(args); err != nil {
			return cty.NilVal, err
		}
	}

	result, err := f.Call(args)
	switch {
	case err == nil:
		return result, new(limits.Total).Add(result)
	case errors.As(err, new(function.PanicError)):
		// OpenTofu fails here too, with a stack trace.
		return cty.NilVal, errors.New("it has no result for these arguments")
	case f.explain != nil:
		return cty.NilVal, f.explain(args, err)
	}
	return cty.NilVal, err
}

// blame ties an error of conversion to an argument. A function.ArgError hides its cause, so a limit's stays as it is.
func blame(index int, err error) error {
	if limits.Exceeded(err) {
		return err
	}
	return function.NewArgError(index, safehcl.WithPath(err))
}

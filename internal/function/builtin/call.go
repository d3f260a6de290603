// Package builtin holds the pure functions of OpenTofu 1.11. Their results are limited in size, and their errors
// quote no value.
package builtin

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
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
	// neverNull is set where the engines know that an unknown result is not null, and the function does not say so.
	// It is the type of that result, if the function gives none.
	neverNull cty.Type
}

// Call runs the function of this name. An error names the function.
func Call(name string, args []cty.Value) (cty.Value, error) {
	f, exists := table()[name]
	if !exists {
		return cty.NilVal, notOffered(name)
	}
	return f.callAs(name, args)
}

// Has reports whether Call has a function of this name.
func Has(name string) bool {
	_, exists := table()[name]
	return exists
}

// Names returns the names that Call takes, sorted.
func Names() []string { return slices.Sorted(maps.Keys(table())) }

// An Error is the failure of a function.
type Error struct {
	Function string
	// Argument counts from 1. It is 0 where no single argument is at fault.
	Argument int
	cause    error
}

// Error names the function, and the part of the argument that is at fault.
func (e *Error) Error() string {
	if e.Argument == 0 {
		return fmt.Sprintf("%s failed: %v", e.Function, e.cause)
	}
	return fmt.Sprintf("%s failed on argument %d: %v", e.Function, e.Argument, safehcl.WithPath(e.cause))
}

// Reason returns the cause alone. It leaves out the path into the argument, whose keys can be secrets.
func (e *Error) Reason() string { return e.cause.Error() }

// Unwrap hides the cause that an argument has, which would blame the argument of templatestring with the same index.
func (e *Error) Unwrap() error {
	if e.Argument > 0 {
		return nil
	}
	return e.cause
}

// CallFunction runs a function of the caller's own, as Call would.
func CallFunction(name string, f function.Function, args []cty.Value) (cty.Value, error) {
	return entry{Function: f}.callAs(name, args)
}

func (f entry) callAs(name string, args []cty.Value) (cty.Value, error) {
	params := f.Params()
	switch {
	case f.VarParam() == nil && len(args) != len(params):
		return cty.NilVal, fmt.Errorf("%s takes %s, not %d", name, diag.Count(len(params), "argument"), len(args))
	case len(args) < len(params):
		return cty.NilVal, fmt.Errorf("%s takes at least %s, not %d",
			name, diag.Count(len(params), "argument"), len(args))
	}
	result, err := f.call(f.paramsFor(len(args)), args)
	if argError, ok := errors.AsType[function.ArgError](err); ok {
		return cty.NilVal, &Error{Function: name, Argument: argError.Index + 1, cause: errors.New(argError.Error())}
	}
	if blamed, ok := errors.AsType[*Error](err); ok && blamed.Function == "" {
		blamed.Function = name
		return cty.NilVal, blamed
	}
	if err != nil {
		return cty.NilVal, &Error{Function: name, cause: err}
	}
	return result, nil
}

// paramsFor returns the parameter for each of so many arguments, which the function must take.
func (f entry) paramsFor(count int) []function.Parameter {
	params := f.Params()
	for len(params) < count {
		params = append(params, *f.VarParam())
	}
	return params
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
	case err == nil && !result.IsKnown() && f.neverNull != cty.NilType:
		if result.Type() == cty.DynamicPseudoType {
			result = cty.UnknownVal(f.neverNull)
		}
		return result.RefineNotNull(), nil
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

// blame ties an error of conversion to an argument. That hides its cause, so a limit's stays as it is.
func blame(index int, err error) error {
	if limits.Exceeded(err) {
		return err
	}
	return &Error{Argument: index + 1, cause: err}
}

// Package template holds the pure functions of OpenTofu 1.11. They run within a budget, and their errors quote no value.
package template

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A builtin is a function with what it takes to call it safely.
type builtin struct {
	function.Function

	// cost pays, before the call, for any work beyond reading the arguments and writing a result of about their size.
	// It sees only arguments that are known and, unless the function takes nulls, not null.
	cost cost
	// explain replaces the error of a library function that quotes values.
	explain func(args []cty.Value, err error) error
	// direct, where it answers, takes the place of the function. It spares the walk that cty makes over every argument.
	direct func(budget *limits.Budget, args []cty.Value) (result cty.Value, answered bool, err error)
}

type cost func(budget *limits.Budget, args []cty.Value) error

// Call runs the function of this name. An error names the function.
func Call(budget *limits.Budget, name string, args []cty.Value) (cty.Value, error) {
	f, exists := table()[name]
	if !exists {
		_ = budget.Spend(2000) // for the search for a similar name
		return cty.NilVal, notOffered(name)
	}
	return f.callAs(budget, name, args)
}

// CallFunction runs a function of the caller's own, as Call would.
func CallFunction(budget *limits.Budget, name string, f function.Function, args []cty.Value) (cty.Value, error) {
	return builtin{Function: f}.callAs(budget, name, args)
}

func (f builtin) callAs(budget *limits.Budget, name string, args []cty.Value) (cty.Value, error) {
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

	result, err := f.call(budget, params, args)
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

// cty walks each argument to look for marks, and copies it to remove them.
const (
	stepsPerCall    = 8
	walksPerOperand = 3
)

func (f builtin) call(budget *limits.Budget, params []function.Parameter, args []cty.Value) (cty.Value, error) {
	if err := budget.Spend(stepsPerCall); err != nil {
		return cty.NilVal, err
	}
	usable := true
	for i, param := range params {
		var err error
		if args[i], err = safehcl.Convert(budget, args[i], param.Type); err != nil {
			return cty.NilVal, blame(i, err)
		}
		if args[i].IsNull() && !param.AllowNull {
			return cty.NilVal, function.NewArgErrorf(i, "it must not be null")
		}
		if param.Type == cty.String && args[i].IsKnown() && !args[i].IsNull() {
			// Even a function that walks nothing reads its strings.
			if err := budget.Spend(byteLength(args[i]) / limits.BytesPerStep); err != nil {
				return cty.NilVal, err
			}
		}
		usable = usable && (args[i].IsKnown() || param.AllowUnknown && param.Type != cty.String)
	}
	if f.direct != nil && usable {
		if result, answered, err := f.direct(budget, args); answered || err != nil {
			return result, err
		}
	}
	if err := spendOnWalks(budget, args...); err != nil {
		return cty.NilVal, err
	}
	if f.cost != nil && usable {
		if err := f.cost(budget, args); err != nil {
			return cty.NilVal, err
		}
	}

	result, err := f.Call(args)
	switch {
	case err == nil:
		return result, spendOnWalks(budget, result)
	case errors.As(err, new(function.PanicError)):
		// OpenTofu fails here too, with a stack trace.
		_ = budget.Spend(1000)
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

func spendOnWalks(budget *limits.Budget, values ...cty.Value) error {
	for _, value := range values {
		size, err := budget.Weigh(value)
		if err != nil {
			return err
		}
		if !value.Type().IsPrimitiveType() {
			_ = budget.Spend(walksPerOperand * size.Steps)
		}
	}
	return budget.Err()
}

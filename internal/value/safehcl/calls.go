package safehcl

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func (e evaluator) call(expr *hclsyntax.FunctionCallExpr) evaluation {
	e.meterAll(expr.Args)
	name := strings.TrimPrefix(expr.Name, "core::")
	if name == "try" || name == "can" {
		// They walk a value to see whether it is known.
		for i, arg := range expr.Args {
			expr.Args[i] = replaced{arg, e.weighed(arg, arg.Value)}
		}
	}
	return func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		if e.caller == nil {
			return fail(expr.NameRange, errors.New("functions may not be called here"))
		}
		args := expr.Args
		if expr.ExpandFinal {
			final, diags := args[len(args)-1].Value(ctx)
			if diags.HasErrors() {
				return cty.DynamicVal, diags
			}
			var err error
			if args, err = e.expand(args, final); err != nil {
				return fail(expr.NameRange, fmt.Errorf("%s failed: %w", name, err))
			}
			if !final.IsKnown() {
				return cty.DynamicVal, nil
			}
		}
		switch name {
		case "try":
			return try(ctx, args, expr.NameRange)
		case "can":
			return can(ctx, args, expr.NameRange)
		}

		values := make([]cty.Value, len(args))
		for i, arg := range args {
			var diags hcl.Diagnostics
			if values[i], diags = arg.Value(ctx); diags.HasErrors() {
				return cty.DynamicVal, diags
			}
		}
		result, err := e.caller(name, values)
		if err != nil {
			return fail(expr.NameRange, err)
		}
		return result, nil
	}
}

// expand puts the elements of the final argument in its place.
func (e evaluator) expand(args []hclsyntax.Expression, final cty.Value) ([]hclsyntax.Expression, error) {
	ty := final.Type()
	if final.IsNull() || ty.IsPrimitiveType() || isKeyed(ty) {
		return nil, errors.New("the argument before ... must be a list, a set or a tuple")
	}
	if _, err := e.budget.Weigh(final); err != nil || !final.IsKnown() {
		return nil, err
	}
	if err := e.budget.Spend(4 * float64(final.LengthInt())); err != nil {
		return nil, err
	}
	last := len(args) - 1
	expanded := args[:last:last]
	for _, element := range final.Elements() {
		expanded = append(expanded, evaluated(args[last], element, nil))
	}
	return expanded, nil
}

// try and can stand in for HCL's tryfunc, which catches the errors of limits, quotes
// values, and evaluates each argument twice, so that nested calls take exponential time.
func try(ctx *hcl.EvalContext, args []hclsyntax.Expression, where hcl.Range) (cty.Value, hcl.Diagnostics) {
	failure := errors.New("try needs at least one argument")
	for _, arg := range args {
		value, diags := arg.Value(ctx)
		if !diags.HasErrors() {
			if !value.IsWhollyKnown() {
				return cty.DynamicVal, nil
			}
			return value, nil
		}
		if uncatchable(diags) {
			return cty.DynamicVal, diags
		}
		failure = fmt.Errorf("every argument of try failed, the last %w", firstError(diags))
	}
	return fail(where, failure)
}

func can(ctx *hcl.EvalContext, args []hclsyntax.Expression, where hcl.Range) (cty.Value, hcl.Diagnostics) {
	if len(args) != 1 {
		return fail(where, errors.New("can takes one argument"))
	}
	switch value, diags := args[0].Value(ctx); {
	case uncatchable(diags):
		return cty.DynamicVal, diags
	case diags.HasErrors():
		return cty.False, nil
	case !value.IsWhollyKnown():
		return cty.UnknownVal(cty.Bool), nil
	}
	return cty.True, nil
}

package safehcl

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// A Caller runs the function of this name. It pays for its work, weighs its result, and quotes no value in an error.
type Caller func(name string, args []cty.Value) (cty.Value, error)

// Evaluate has the result of expr.Value, within a budget. Without a Caller there are no functions, and with one
// there are also try and can. It rewrites expr, which is good for one evaluation. Its errors are of type *Error.
func Evaluate(budget *limits.Budget, expr hclsyntax.Expression, variables map[string]cty.Value, call Caller) (cty.Value, error) {
	e := evaluator{budget: budget, caller: call}
	value, diags := e.meter(expr).Value(&hcl.EvalContext{Variables: variables})
	if diags.HasErrors() {
		return cty.NilVal, firstError(diags)
	}
	// HCL drops the errors of a branch that is not taken, but its type may be wrong once the budget has run out.
	if err := budget.Err(); err != nil {
		return cty.NilVal, &Error{Pos: expr.Range().Start, Cause: err}
	}
	return value, nil
}

type evaluator struct {
	budget *limits.Budget
	caller Caller
	// loops counts the scopes through which a variable is looked up.
	loops int
}

type evaluation func(*hcl.EvalContext) (cty.Value, hcl.Diagnostics)

// replaced is an expression with another evaluation.
type replaced struct {
	hclsyntax.Expression

	evaluate evaluation
}

func (r replaced) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) { return r.evaluate(ctx) }

// evaluated hands HCL an operand that has been checked.
func evaluated(expr hclsyntax.Expression, value cty.Value, diags hcl.Diagnostics) hclsyntax.Expression {
	return replaced{expr, func(*hcl.EvalContext) (cty.Value, hcl.Diagnostics) { return value, diags }}
}

// meter makes an expression, and all in it, pay for each evaluation.
func (e evaluator) meter(expr hclsyntax.Expression) hclsyntax.Expression {
	if expr == nil {
		return nil
	}
	where := expr.Range()
	evaluate, steps := e.rewrite(expr), 1+float64(e.loops)/8
	return replaced{expr, func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		if err := e.budget.Spend(steps); err != nil {
			return fail(where, err)
		}
		value, diags := evaluate(ctx)
		if len(diags) == 0 {
			return value, nil
		}
		_ = e.budget.Spend(4)
		return value, diags[:1:1]
	}}
}

func (e evaluator) meterAll(exprs []hclsyntax.Expression) {
	for i, expr := range exprs {
		exprs[i] = e.meter(expr)
	}
}

func (e evaluator) rewrite(expr hclsyntax.Expression) evaluation {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return e.meter(expr.Expression).Value
	case *hclsyntax.TemplateWrapExpr:
		return e.meter(expr.Wrapped).Value
	case *hclsyntax.TemplateExpr:
		return e.template(expr)
	case *hclsyntax.TemplateJoinExpr:
		expr.Tuple = e.meter(expr.Tuple)
		return expr.Value
	case *hclsyntax.TupleConsExpr:
		e.meterAll(expr.Exprs)
		return e.weighed(expr, expr.Value)
	case *hclsyntax.ObjectConsExpr:
		for i, item := range expr.Items {
			expr.Items[i] = hclsyntax.ObjectConsItem{KeyExpr: e.converted(e.meter(item.KeyExpr), cty.String), ValueExpr: e.meter(item.ValueExpr)}
		}
		return e.weighed(expr, expr.Value)
	case *hclsyntax.ObjectConsKeyExpr:
		// HCL looks at the syntax of a bare name, which is no variable here.
		if _, isName := expr.Wrapped.(*hclsyntax.ScopeTraversalExpr); !isName && hcl.ExprAsKeyword(expr.Wrapped) == "" {
			expr.Wrapped = e.meter(expr.Wrapped)
		}
		return expr.Value
	case *hclsyntax.UnaryOpExpr:
		expr.Val = e.operand(expr.Val, expr.Op)
		return e.weighed(expr, expr.Value)
	case *hclsyntax.BinaryOpExpr:
		expr.LHS, expr.RHS = e.operand(expr.LHS, expr.Op), e.operand(expr.RHS, expr.Op)
		return e.weighed(expr, expr.Value)
	case *hclsyntax.ConditionalExpr:
		return e.conditional(expr)
	case *hclsyntax.ScopeTraversalExpr:
		return e.traversal(expr.Traversal[:1].TraverseAbs, expr.Traversal[1:])
	case *hclsyntax.RelativeTraversalExpr:
		return e.traversal(e.meter(expr.Source).Value, expr.Traversal)
	case *hclsyntax.IndexExpr:
		return e.index(expr)
	case *hclsyntax.ForExpr:
		return e.loop(expr)
	case *hclsyntax.SplatExpr:
		expr.Source, expr.Each = e.iterated(expr.Source), e.meter(expr.Each)
		return e.weighed(expr, expr.Value)
	case *hclsyntax.FunctionCallExpr:
		return e.call(expr)
	default:
		return expr.Value
	}
}

// then passes the value of an expression on to a check, which may replace it.
func then(where hcl.Range, evaluate evaluation, check func(cty.Value) (cty.Value, error)) evaluation {
	return func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		value, diags := evaluate(ctx)
		checked, err := check(value)
		switch {
		case err == nil:
			return checked, diags
		case diags.HasErrors():
			return cty.DynamicVal, diags
		}
		return fail(where, err)
	}
}

// weighed checks a value that may be far larger than the work of making it, since it shares its parts.
func (e evaluator) weighed(expr hclsyntax.Expression, evaluate evaluation) evaluation {
	return then(expr.Range(), evaluate, func(value cty.Value) (cty.Value, error) {
		_, err := e.budget.Weigh(value)
		return value, err
	})
}

// converted does, within the limits, a conversion that HCL is about to do. One that fails is left for HCL to report.
func (e evaluator) converted(expr hclsyntax.Expression, want cty.Type) hclsyntax.Expression {
	return replaced{expr, then(expr.Range(), expr.Value, func(value cty.Value) (cty.Value, error) { return e.tryConvert(value, want) })}
}

func (e evaluator) tryConvert(value cty.Value, want cty.Type) (cty.Value, error) {
	if value.IsKnown() && !value.IsNull() && value.Type().IsPrimitiveType() {
		converted, err := Convert(e.budget, value, want)
		if err == nil {
			value = converted
		} else if !catchable(err) {
			return cty.NilVal, err
		}
	}
	_, err := e.budget.Weigh(value)
	return value, err
}

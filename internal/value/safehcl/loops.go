package safehcl

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// iterated pays for all turns of a loop before the first.
func (e evaluator) iterated(collection hclsyntax.Expression) hclsyntax.Expression {
	return replaced{collection, then(collection.Range(), e.meter(collection).Value, func(value cty.Value) (cty.Value, error) {
		if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
			return value, nil
		}
		if value.Type().IsSetType() {
			if _, err := e.budget.Weigh(value); err != nil {
				return cty.NilVal, err
			}
		}
		return value, e.budget.Iterate(value.LengthInt())
	})}
}

func (e evaluator) loop(expr *hclsyntax.ForExpr) evaluation {
	expr.CollExpr = e.iterated(expr.CollExpr)
	e.loops++
	expr.ValExpr, expr.CondExpr = e.meter(expr.ValExpr), e.meter(expr.CondExpr)
	if expr.KeyExpr != nil {
		expr.KeyExpr = e.converted(e.meter(expr.KeyExpr), cty.String)
	}
	return func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		running := *expr
		running.ValExpr = (&tally{budget: e.budget}).count(expr.ValExpr)
		return running.Value(ctx)
	}
}

func (e evaluator) template(expr *hclsyntax.TemplateExpr) evaluation {
	// Nothing evaluates an expression while it is being evaluated, so one tally serves.
	parts := &tally{budget: e.budget}
	for i, part := range expr.Parts {
		expr.Parts[i] = parts.count(e.printed(e.meter(part)))
	}
	return func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		parts.bytes, parts.stopped = 0, nil
		return expr.Value(ctx)
	}
}

// A tally adds up the parts of a value while it is being made, and evaluates no more once one has met a limit.
type tally struct {
	budget  *limits.Budget
	bytes   int
	stopped hcl.Diagnostics
}

func (t *tally) count(part hclsyntax.Expression) hclsyntax.Expression {
	counted := then(part.Range(), part.Value, func(value cty.Value) (cty.Value, error) {
		size, err := t.budget.Weigh(value)
		if err != nil {
			return cty.NilVal, err
		}
		t.bytes += size.Bytes
		return value, limits.CheckBytes(float64(t.bytes))
	})
	return replaced{part, func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		if t.stopped != nil {
			return cty.DynamicVal, t.stopped
		}
		value, diags := counted(ctx)
		if uncatchable(diags) {
			t.stopped = diags
		}
		return value, diags
	}}
}

// printed writes an interpolated number out, within the limits.
func (e evaluator) printed(part hclsyntax.Expression) hclsyntax.Expression {
	return replaced{part, then(part.Range(), part.Value, func(value cty.Value) (cty.Value, error) {
		if value.Type() != cty.Number || !value.IsKnown() || value.IsNull() {
			return value, nil
		}
		return Convert(e.budget, value, cty.String)
	})}
}

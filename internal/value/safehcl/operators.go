package safehcl

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// operand pays for an operator, which is a cty function and walks its arguments several times.
func (e evaluator) operand(expr hclsyntax.Expression, op *hclsyntax.Operation) hclsyntax.Expression {
	want := op.Impl.Params()[0].Type
	return replaced{expr, then(expr.Range(), e.meter(expr).Value, func(value cty.Value) (cty.Value, error) {
		before := e.budget.Spent()
		value, err := e.tryConvert(value, want)
		if err != nil {
			return cty.NilVal, err
		}
		return value, e.budget.Spend(2 + 2*(e.budget.Spent()-before))
	})}
}

func (e evaluator) conditional(expr *hclsyntax.ConditionalExpr) evaluation {
	_, trueIsText := expr.TrueResult.(*hclsyntax.TemplateExpr)
	_, falseIsText := expr.FalseResult.(*hclsyntax.TemplateExpr)
	condition, whenTrue, whenFalse := e.converted(e.meter(expr.Condition), cty.Bool), e.meter(expr.TrueResult), e.meter(expr.FalseResult)

	return func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		chosen, chosenDiags := condition.Value(ctx)
		// HCL evaluates both results to find their common type. That of two texts is known, so a template can recurse in an if.
		if trueIsText && falseIsText && !chosenDiags.HasErrors() {
			switch {
			case chosen.RawEquals(cty.True):
				return whenTrue.Value(ctx)
			case chosen.RawEquals(cty.False):
				return whenFalse.Value(ctx)
			}
		}
		trueValue, trueDiags := whenTrue.Value(ctx)
		falseValue, falseDiags := whenFalse.Value(ctx)
		if err := SpendOnUnifying(e.budget, trueValue, falseValue); err != nil {
			return fail(expr.SrcRange, err)
		}
		checked := *expr
		checked.Condition = evaluated(condition, chosen, chosenDiags)
		checked.TrueResult = evaluated(whenTrue, trueValue, trueDiags)
		checked.FalseResult = evaluated(whenFalse, falseValue, falseDiags)
		return checked.Value(ctx)
	}
}

func (e evaluator) traversal(source evaluation, steps hcl.Traversal) evaluation {
	return func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		value, diags := source(ctx)
		for _, step := range steps {
			if diags.HasErrors() {
				return cty.DynamicVal, diags
			}
			_ = e.budget.Spend(1)
			if index, isIndex := step.(hcl.TraverseIndex); isIndex {
				value, diags = e.element(value, index.Key, index.SrcRange)
			} else {
				value, diags = step.TraversalStep(value)
			}
		}
		return value, diags
	}
}

func (e evaluator) index(expr *hclsyntax.IndexExpr) evaluation {
	collection, key := e.meter(expr.Collection), e.meter(expr.Key)
	return func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		collectionValue, diags := collection.Value(ctx)
		keyValue, keyDiags := key.Value(ctx)
		element, elementDiags := e.element(collectionValue, keyValue, expr.BracketRange)
		return element, diags.Extend(keyDiags).Extend(elementDiags)
	}
}

func (e evaluator) element(collection, key cty.Value, where hcl.Range) (cty.Value, hcl.Diagnostics) {
	want := cty.DynamicPseudoType
	switch ty := collection.Type(); {
	case isKeyed(ty):
		want = cty.String
	case ty.IsListType() || ty.IsTupleType():
		want = cty.Number
	}
	key, err := e.tryConvert(key, want)
	if err != nil {
		return fail(where, err)
	}
	return hcl.Index(collection, key, &where)
}

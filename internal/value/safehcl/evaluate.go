package safehcl

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Evaluate returns the value of an expression. HCL does the work, and its loops take as long as in the engines.
// Only the size, depth and exponent of values are limited. The checks for those are added to expr, so it can be
// evaluated only once. Errors are of type *Error.
func Evaluate(expr hclsyntax.Expression, variables map[string]cty.Value, call Caller) (cty.Value, error) {
	var nodes []hclsyntax.Node
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		nodes = append(nodes, node)
		return nil
	})

	ctx := &hcl.EvalContext{Variables: variables, Functions: map[string]function.Function{}}
	for _, node := range nodes {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			ctx.Functions[node.Name] = call.function(node.Name)
		case *hclsyntax.TemplateWrapExpr:
			node.Wrapped = skipUnusedText(node.Wrapped)
		case *hclsyntax.TemplateExpr:
			limitText(node)
		case *hclsyntax.ForExpr:
			limitLoop(node)
		case *hclsyntax.BinaryOpExpr:
			if node.Op.Impl.Params()[0].Type == cty.Number {
				node.LHS, node.RHS = checked(node.LHS, checkExponent), checked(node.RHS, checkExponent)
			}
		case *hclsyntax.UnaryOpExpr:
			if node.Op == hclsyntax.OpNegate {
				node.Val = checked(node.Val, checkExponent)
			}
		case *hclsyntax.IndexExpr:
			limitIndex(node)
		case *hclsyntax.ScopeTraversalExpr:
			limitTraversal(node.Traversal)
		case *hclsyntax.RelativeTraversalExpr:
			limitTraversal(node.Traversal)
		}
	}

	value, diags := expr.Value(ctx)
	if diags.HasErrors() {
		return cty.NilVal, firstError(diags)
	}
	return value, nil
}

// hooked is an expression with another way to evaluate it.
type hooked struct {
	hclsyntax.Expression

	evaluate func(*hcl.EvalContext) (cty.Value, hcl.Diagnostics)
}

func (h hooked) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) { return h.evaluate(ctx) }

// checked returns an expression that fails if check refuses its value.
func checked(expr hclsyntax.Expression, check func(cty.Value) error) hclsyntax.Expression {
	return hooked{expr, func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		value, diags := expr.Value(ctx)
		if err := check(value); err != nil {
			return cty.DynamicVal, diags.Append(diagnosticOf(expr.Range(), err))
		}
		return value, diags
	}}
}

// skipUnusedText evaluates only the chosen branch of a conditional between two texts, so that a template can recurse
// inside an if directive. HCL would evaluate both to find their common type.
func skipUnusedText(expr hclsyntax.Expression) hclsyntax.Expression {
	conditional, isConditional := expr.(*hclsyntax.ConditionalExpr)
	if !isConditional {
		return expr
	}
	_, trueIsText := conditional.TrueResult.(*hclsyntax.TemplateExpr)
	_, falseIsText := conditional.FalseResult.(*hclsyntax.TemplateExpr)
	if !trueIsText || !falseIsText {
		return expr
	}
	return hooked{expr, func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		switch condition, diags := conditional.Condition.Value(ctx); {
		case diags.HasErrors():
			return cty.UnknownVal(cty.String), diags
		case condition.RawEquals(cty.True):
			return conditional.TrueResult.Value(ctx)
		case condition.RawEquals(cty.False):
			return conditional.FalseResult.Value(ctx)
		}
		return conditional.Value(ctx)
	}}
}

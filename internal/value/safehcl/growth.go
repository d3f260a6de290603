package safehcl

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// A few bytes of source can build a value that fills the memory before there is a result to check.
// So the size limit also applies to a text or a loop while it grows, and the exponent limit to each operand.

// A growingValue is a text or the result of a loop. Once a part has met a limit, the remaining parts are skipped.
type growingValue struct {
	size    limits.Total
	stopped bool
}

// startsAt empties the value each time that first is evaluated.
func (g *growingValue) startsAt(first hclsyntax.Expression) hclsyntax.Expression {
	return hooked{first, func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		*g = growingValue{}
		value, diags := first.Value(ctx)
		g.stopped = uncatchable(diags) != nil
		return value, diags
	}}
}

func (g *growingValue) growsBy(part hclsyntax.Expression) hclsyntax.Expression {
	counted := checked(part, g.size.Add)
	return hooked{part, func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		if g.stopped {
			return cty.DynamicVal, nil
		}
		value, diags := counted.Value(ctx)
		g.stopped = uncatchable(diags) != nil
		return value, diags
	}}
}

func limitText(text *hclsyntax.TemplateExpr) {
	growing := new(growingValue)
	for i, part := range text.Parts {
		if text.Parts[i] = growing.growsBy(skipUnusedText(part)); i == 0 {
			text.Parts[i] = growing.startsAt(text.Parts[i])
		}
	}
}

func limitLoop(loop *hclsyntax.ForExpr) {
	growing := new(growingValue)
	loop.CollExpr, loop.ValExpr = growing.startsAt(loop.CollExpr), growing.growsBy(loop.ValExpr)
}

// checkExponent refuses a number, or a string about to become one, whose exponent is past the limit.
func checkExponent(value cty.Value) (err error) {
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.Number:
		err = limits.CheckNumber(value.AsBigFloat())
	case value.Type() == cty.String:
		err = limits.CheckNumberText(value.AsString())
	}
	if err != nil {
		return fmt.Errorf("the number is %w", err)
	}
	return nil
}

// checkIndex lets any key of a map pass, since a hash can look like a huge number.
func checkIndex(collection, key cty.Value) error {
	if isKeyed(collection.Type()) {
		return nil
	}
	return checkExponent(key)
}

func limitIndex(index *hclsyntax.IndexExpr) {
	var collection cty.Value // HCL evaluates it before the key.
	index.Collection = checked(index.Collection, func(value cty.Value) error {
		collection = value
		return nil
	})
	index.Key = checked(index.Key, func(key cty.Value) error { return checkIndex(collection, key) })
}

func limitTraversal(steps hcl.Traversal) {
	for i, step := range steps {
		if index, isIndex := step.(hcl.TraverseIndex); isIndex {
			steps[i] = checkedIndex{index}
		}
	}
}

type checkedIndex struct{ hcl.TraverseIndex }

func (c checkedIndex) TraversalStep(collection cty.Value) (cty.Value, hcl.Diagnostics) {
	if err := checkIndex(collection, c.Key); err != nil {
		return cty.DynamicVal, hcl.Diagnostics{diagnosticOf(c.SrcRange, err)}
	}
	return c.TraverseIndex.TraversalStep(collection)
}

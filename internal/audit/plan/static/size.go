package static

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

const (
	// maxParts bounds a static value. It stops locals that double at every step: from some step on, they are unknown.
	maxParts = 200_000
	// maxGrowth bounds the parts that one expression can add.
	maxGrowth = 2_000
)

// countParts counts 64 bytes of text as one part. It returns maxParts+1 for a value that is too large or too deep.
func countParts(value cty.Value) int {
	parts := 0
	err := cty.Walk(value, func(path cty.Path, part cty.Value) (bool, error) {
		if part, _ = part.Unmark(); part.Type() == cty.String && part.IsKnown() && !part.IsNull() {
			parts += len(part.AsString()) / 64
		}
		if parts++; parts > maxParts || len(path) > limits.MaxDepth {
			return false, errors.New("too large")
		}
		return true, nil
	})
	if err != nil {
		return maxParts + 1
	}
	return parts
}

// grewTooMuch compares the parts of a result with the text of its expression, and the largest value that it refers to.
func grewTooMuch(parts int, expr hcl.Expression, context *hcl.EvalContext) bool {
	added := parts - (expr.Range().End.Byte - expr.Range().Start.Byte)
	if _, readsFile := context.Functions["file"]; added <= maxGrowth || readsFile {
		return false
	}
	for _, traversal := range expr.Variables() {
		if input, diags := traversal.TraverseAbs(context); !diags.HasErrors() && added-countParts(input) <= maxGrowth {
			return false
		}
	}
	return true
}

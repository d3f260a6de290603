package static

import (
	"errors"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// maxParts bounds a static value, in which 64 bytes of text count as one part.
const maxParts = 200_000

// tooLarge stops locals that double at every step: from some step on, they are unknown.
func tooLarge(value cty.Value) bool {
	parts := 0
	return cty.Walk(value, func(path cty.Path, part cty.Value) (bool, error) {
		if part, _ = part.Unmark(); part.Type() == cty.String && part.IsKnown() && !part.IsNull() {
			parts += len(part.AsString()) / 64
		}
		if parts++; parts > maxParts || len(path) > limits.MaxDepth {
			return false, errors.New("too large")
		}
		return true, nil
	}) != nil
}

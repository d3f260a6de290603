package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// maxSteps is the limit on the evaluator's work for a root module. A step is one operation, and a large value
// costs more by its size. One expression may take a tenth, so that a runaway leaves enough for the others, and one
// value may have a hundredth as many parts. What it keeps in memory has two more: instanceBudget and readingBudget.
const maxSteps = 20_000_000

const (
	stepsPerExpression = maxSteps / 10
	partsPerValue      = maxSteps / 100
	stepsPerItem       = 10
	// One walk over a value is far quicker than an operation for each of its parts.
	partsPerStep = 8
	bytesPerPart = 64
)

// measure returns the number of the value's parts, where long text counts as several. Parts that are shared count
// each time, as a walk would meet them.
func (v *Value) measure() int {
	if v.size > 0 {
		return v.size
	}
	if v.copyOf != nil {
		v.size = v.copyOf.measure()
		return v.size
	}
	var total limits.Total
	if err := total.Add(v.Value); err != nil {
		v.size = maxSteps
	} else {
		v.size = 1 + total.Elements() + total.Bytes()/bytesPerPart
	}
	return v.size
}

// spend takes steps from the budget, and reports whether there were so many.
func (r *run) spend(steps int) bool {
	if r.exhausted {
		return false
	}
	if r.spent+steps > stepsPerExpression || r.scope.spent+steps > maxSteps {
		r.exhausted = true
		return false
	}
	r.spent, r.scope.spent = r.spent+steps, r.scope.spent+steps
	return true
}

// fits ends the expression if a value would have too many parts, and reports whether it goes on.
func (r *run) fits(parts int) bool {
	r.exhausted = r.exhausted || parts > partsPerValue
	return !r.exhausted
}

// spendOn pays for a walk over values.
func (r *run) spendOn(values ...*Value) bool {
	for _, value := range values {
		r.fits(value.measure())
		r.spend(value.measure() / partsPerStep)
	}
	return !r.exhausted
}

// spendOnArguments pays for a function or a conversion, in which cty walks the values many times.
func (r *run) spendOnArguments(values ...*Value) bool {
	for _, value := range values {
		r.spend(value.measure())
	}
	return r.spendOn(values...)
}

// stopAtLimit ends the expression where a value is past one of the limits on size, depth and numbers.
func (r *run) stopAtLimit(at hcl.Range) *Value {
	r.exhausted = true
	return pastLimit(at)
}

func pastLimit(at hcl.Range) *Value {
	return unknownBecause(Cause{
		Kind: Limit, Subject: "an expression", Range: at,
		Reason: fmt.Sprintf("builds a very large value, or is past guard's limit of %d million steps", maxSteps/1_000_000),
	})
}

package limits

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

// BytesPerStep is how much text one step reads or copies.
const BytesPerStep = 16

// A Budget counts the work of one call, before it is done. It counts steps rather than time, so that the same
// arguments always give the same result. A step is about a visit to one value. The zero Budget is a full one.
type Budget struct {
	// Costs are products of sizes, which would overflow an integer.
	steps      float64
	iterations int
	exhausted  error
}

// Err reports whether the budget has run out. Once it has, it stays so.
func (b *Budget) Err() error { return b.exhausted }

// Spent returns the steps paid for so far.
func (b *Budget) Spent() float64 { return b.steps }

// Spend pays for work.
func (b *Budget) Spend(steps float64) error {
	if b.steps += steps; b.steps > MaxSteps && b.exhausted == nil {
		b.exhausted = fmt.Errorf("the evaluation is %w", ErrSteps)
	}
	return b.exhausted
}

// Iterate pays for the turns of a loop.
func (b *Budget) Iterate(turns int) error {
	if b.iterations += turns; b.iterations > MaxIterations && b.exhausted == nil {
		b.exhausted = fmt.Errorf("the loops are %w", ErrIterations)
	}
	return b.Spend(float64(turns))
}

// Weigh pays for one walk over a value, and refuses what CheckResult refuses.
func (b *Budget) Weigh(value cty.Value) (Size, error) {
	s := survey{maxSteps: MaxSteps - b.steps, maxBytes: MaxResultBytes}
	err := s.addValue(value, 0, 1)
	if exhausted := b.Spend(s.Steps); exhausted != nil {
		return s.Size, exhausted
	}
	if err != nil {
		return s.Size, fmt.Errorf("a value is %w", err)
	}
	return s.Size, nil
}

// CheckBytes refuses to make a value of this size.
func CheckBytes(size float64) error {
	if size > MaxResultBytes {
		return fmt.Errorf("a value would be %w", ErrResultSize)
	}
	return nil
}

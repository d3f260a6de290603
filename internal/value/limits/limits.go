// Package limits holds the bounds that keep any input from crashing or hanging the provider.
package limits

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

const (
	// MaxResultBytes bounds a function's result.
	MaxResultBytes = 32 << 20
	// MaxSourceBytes bounds a template, a type or a schema.
	MaxSourceBytes = 4 << 20
	// MaxDepth bounds the nesting of a value, a template, a type or a schema.
	MaxDepth = 256
	// MaxExponent bounds a number's power of ten, up and down, since printing it takes quadratic time.
	MaxExponent = 10_000
	// MaxIterations bounds the turns of all loops in one call.
	MaxIterations = 1 << 20
	// MaxSteps bounds the work of one call. See Budget.
	MaxSteps = 25_000_000
)

// The errors name their limit, and read as the end of "the result is ..." or "the type is ...".
var (
	ErrResultSize = fmt.Errorf("larger than the limit of %d MiB", MaxResultBytes>>20)
	ErrSourceSize = fmt.Errorf("larger than the limit of %d MiB", MaxSourceBytes>>20)
	ErrDepth      = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	ErrExponent   = fmt.Errorf("past the limit for numbers, an exponent of %d either way", MaxExponent)
	ErrIterations = fmt.Errorf("past the limit of %d iterations", MaxIterations)
	ErrSteps      = fmt.Errorf("past the limit of %d million steps of work", MaxSteps/1_000_000)
)

// Exceeded reports whether err comes from one of the limits.
func Exceeded(err error) bool {
	all := []error{ErrResultSize, ErrSourceSize, ErrDepth, ErrExponent, ErrIterations, ErrSteps}
	return slices.ContainsFunc(all, func(limit error) bool { return errors.Is(err, limit) })
}

// CheckDepth refuses a type nested deeper than MaxDepth. No value is deeper than its type.
func CheckDepth(ty cty.Type) error {
	s := survey{maxSteps: math.Inf(1), maxBytes: math.MaxInt}
	return s.addType(ty, 0, 1)
}

// CheckResult refuses a value that is too large or too deep, or that holds too long a number.
// It stops at the limit, so it is quick also on a huge value that shares its parts.
func CheckResult(value cty.Value) error {
	s := survey{maxSteps: math.Inf(1), maxBytes: MaxResultBytes}
	return s.addValue(value, 0, 1)
}

// Package limits has the bounds on the size, depth and exponents of values and of source text.
package limits

import (
	"errors"
	"fmt"
	"slices"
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
	// MaxDefaults bounds the size of one default of a type, as the number of further defaults that are filled into it.
	MaxDefaults = 100_000
)

// The errors name their limit, and read as the end of "the result is ..." or "the type is ...".
var (
	ErrResultSize = fmt.Errorf("larger than the limit of %d MiB", MaxResultBytes>>20)
	ErrSourceSize = fmt.Errorf("larger than the limit of %d MiB", MaxSourceBytes>>20)
	ErrDepth      = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	ErrExponent   = fmt.Errorf("past the limit for numbers, an exponent of %d either way", MaxExponent)
	ErrDefaults   = fmt.Errorf("past the limit of %d nested defaults", MaxDefaults)
)

// Exceeded reports whether err comes from one of the limits.
func Exceeded(err error) bool {
	all := []error{ErrResultSize, ErrSourceSize, ErrDepth, ErrExponent, ErrDefaults, ErrPieces}
	return slices.ContainsFunc(all, func(limit error) bool { return errors.Is(err, limit) })
}

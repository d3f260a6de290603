// Package limits holds the bounds that keep any input from crashing or hanging the provider.
package limits

import (
	"errors"
	"fmt"
	"math"
	"math/big"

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
)

// The errors name their limit, and read as the end of "the result is ..." or "the type is ...".
var (
	ErrResultSize = fmt.Errorf("larger than the limit of %d MiB", MaxResultBytes>>20)
	ErrSourceSize = fmt.Errorf("larger than the limit of %d MiB", MaxSourceBytes>>20)
	ErrDepth      = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	ErrExponent   = fmt.Errorf("past the limit for numbers, an exponent of %d either way", MaxExponent)
)

// Exceeded reports whether err comes from one of the limits.
func Exceeded(err error) bool {
	return errors.Is(err, ErrResultSize) || errors.Is(err, ErrSourceSize) || errors.Is(err, ErrDepth) || errors.Is(err, ErrExponent)
}

// CheckDepth refuses a type nested deeper than MaxDepth. No value is deeper than its type.
func CheckDepth(ty cty.Type) error {
	if deeperThan(ty, MaxDepth) {
		return ErrDepth
	}
	return nil
}

func deeperThan(ty cty.Type, levels int) bool {
	switch {
	case ty.IsPrimitiveType() || ty == cty.DynamicPseudoType:
		return false
	case levels == 0:
		return true
	case ty.IsCollectionType():
		return deeperThan(ty.ElementType(), levels-1)
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			if deeperThan(element, levels-1) {
				return true
			}
		}
	case ty.IsObjectType():
		for _, attribute := range ty.AttributeTypes() {
			if deeperThan(attribute, levels-1) {
				return true
			}
		}
	}
	return false
}

// CheckNumber refuses a number whose exponent is past MaxExponent.
func CheckNumber(number *big.Float) error {
	if digits(number) > MaxExponent {
		return ErrExponent
	}
	return nil
}

// digits is the size of a number's decimal exponent, give or take one.
func digits(number *big.Float) int {
	return int(math.Abs(float64(number.MantExp(nil))) * (math.Ln2 / math.Ln10))
}

// CheckResult refuses a value that is too large or too deep, or that holds too long a number.
// It stops at the limit, so it is quick also on a huge value that shares its parts.
func CheckResult(value cty.Value) error {
	remaining := MaxResultBytes
	return spend(value, MaxDepth, &remaining)
}

func spend(value cty.Value, levels int, remaining *int) error {
	switch {
	case !value.IsKnown() || value.IsNull() || value.Type() == cty.Bool:
	case value.Type() == cty.String:
		*remaining -= len(value.AsString())
	case value.Type() == cty.Number:
		number := value.AsBigFloat()
		if err := CheckNumber(number); err != nil {
			return err
		}
		*remaining -= digits(number)
	case levels == 0:
		return ErrDepth
	default:
		keyed := value.Type().IsMapType() || value.Type().IsObjectType()
		for elements := value.ElementIterator(); elements.Next(); {
			key, element := elements.Element()
			*remaining--
			if keyed {
				*remaining -= len(key.AsString())
			}
			if err := spend(element, levels-1, remaining); err != nil {
				return err
			}
		}
	}
	if *remaining < 0 {
		return ErrResultSize
	}
	return nil
}

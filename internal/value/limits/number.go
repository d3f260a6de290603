package limits

import (
	"math"
	"math/big"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// CheckNumber refuses a number whose exponent is past MaxExponent.
func CheckNumber(number *big.Float) error {
	if digits(number) > MaxExponent {
		return ErrExponent
	}
	return nil
}

// CheckNumberText refuses text that would become a number past MaxExponent, or that begins with more digits
// than such a number has, since reading them takes quadratic time. Text that is no number passes.
func CheckNumberText(text string) error {
	mantissa := len(text) - len(strings.TrimLeft(text, "+-.0123456789"))
	switch {
	case mantissa > 2*MaxExponent:
		return ErrExponent
	case mantissa == 0, mantissa == len(text) && mantissa < MaxExponent:
		return nil
	}
	if number, err := cty.ParseNumberVal(text); err == nil {
		return CheckNumber(number.AsBigFloat())
	}
	return nil
}

// digits is the size of a number's decimal exponent, give or take one.
func digits(number *big.Float) int {
	return int(math.Abs(float64(number.MantExp(nil))) * (math.Ln2 / math.Ln10))
}

package builtin

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// signum takes only what fits an int64, as OpenTofu's does.
func signum(args []cty.Value) (cty.Value, error) {
	if _, err := smallInteger(args, 0); err != nil {
		return cty.NilVal, err
	}
	return cty.NumberIntVal(int64(args[0].AsBigFloat().Sign())), nil
}

func smallInteger(args []cty.Value, index int) (int64, error) {
	whole, accuracy := args[index].AsBigFloat().Int64()
	if accuracy != big.Exact || !args[index].AsBigFloat().IsInt() {
		return 0, function.NewArgErrorf(index, "it must be a whole number that fits in 64 bits")
	}
	return whole, nil
}

func integer(args []cty.Value, index int) (*big.Int, error) {
	if !args[index].AsBigFloat().IsInt() {
		return nil, function.NewArgErrorf(index, "it must be a whole number")
	}
	whole, _ := args[index].AsBigFloat().Int(nil)
	return whole, nil
}

func sum(args []cty.Value) (cty.Value, error) {
	if !isSequence(args[0].Type()) || args[0].LengthInt() == 0 {
		return cty.NilVal, function.NewArgErrorf(0, "it must be a list, a set or a tuple of at least one number")
	}
	if !allKnown(args) {
		return cty.UnknownVal(cty.Number), nil
	}
	var total cty.Value
	for i, element := range args[0].AsValueSlice() {
		term, err := safehcl.Convert(element, cty.Number)
		switch {
		case limits.Exceeded(err):
			return cty.NilVal, err
		case err != nil || term.IsNull():
			return cty.NilVal, function.NewArgErrorf(0, "element %d is not a number", i)
		case i == 0:
			total = term
		case total.AsBigFloat().IsInf() && term.AsBigFloat().IsInf() && total.AsBigFloat().Sign() != term.AsBigFloat().Sign():
			return cty.NilVal, errors.New("opposite infinities have no sum")
		default:
			total = total.Add(term)
		}
	}
	return total, new(limits.Total).Add(total)
}

// checkDigits refuses more digits than the largest number has in base 2, since reading them takes quadratic time.
func checkDigits(args []cty.Value) error {
	if args[0].Type() != cty.String {
		return nil
	}
	if len(args[0].AsString()) > 4*limits.MaxExponent {
		return fmt.Errorf("the number is %w", limits.ErrExponent)
	}
	return nil
}

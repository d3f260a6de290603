package template

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

func matchKeys(budget *limits.Budget, args []cty.Value) (cty.Value, error) {
	values := args[0]
	if err := safehcl.SpendOnUnifying(budget, args[1:]...); err != nil {
		return cty.NilVal, err
	}
	common, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
	if common == cty.NilType {
		return cty.NilVal, errors.New("the keys and the search set must have the same type")
	}
	if values.LengthInt() != args[1].LengthInt() {
		return cty.NilVal, errors.New("there must be as many keys as values")
	}
	var lists [2][]cty.Value
	for i, arg := range args[1:] {
		list, err := safehcl.Convert(budget, arg, common)
		if err != nil {
			return cty.NilVal, blame(i+1, err)
		}
		lists[i] = list.AsValueSlice()
	}
	keys, wanted := lists[0], lists[1]
	if err := spendOnWalks(budget, args...); err != nil || len(wanted) > 0 && !allKnown(args) {
		return cty.UnknownVal(values.Type()), err
	}
	if len(wanted) == 0 {
		return cty.ListValEmpty(values.Type().ElementType()), nil
	}

	searched := valueIndex{}
	for _, key := range wanted {
		searched.add(key)
	}
	var matched []cty.Value
	for i, value := range values.AsValueSlice() {
		found, err := searched.has(budget, keys[i])
		if err != nil {
			return cty.NilVal, err
		}
		if found {
			matched = append(matched, value)
		}
	}
	if len(matched) == 0 {
		return cty.ListValEmpty(values.Type().ElementType()), nil
	}
	return cty.ListVal(matched), nil
}

// distinct takes linear time, where the library's is quadratic.
func distinct(budget *limits.Budget, args []cty.Value) (cty.Value, bool, error) {
	if err := spendOnWalks(budget, args[0]); err != nil || args[0].LengthInt() == 0 || !allKnown(args) {
		return cty.NilVal, false, err
	}
	seen := valueIndex{}
	var firsts []cty.Value
	for _, element := range args[0].Elements() {
		repeated, err := seen.has(budget, element)
		if err != nil {
			return cty.NilVal, false, err
		}
		if !repeated {
			seen.add(element)
			firsts = append(firsts, element)
		}
	}
	return cty.ListVal(firsts), true, nil
}

// A valueIndex finds known values by ==. A cty set would tell 0 from -0, and compare without paying.
type valueIndex map[int][]cty.Value

func hashOf(value cty.Value) int {
	unsigned, _ := cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if part.Type() == cty.Number && !part.IsNull() && part.AsBigFloat().Sign() == 0 {
			return cty.Zero, nil
		}
		return part, nil
	})
	return unsigned.Hash()
}

func (index valueIndex) add(value cty.Value) {
	hash := hashOf(value)
	index[hash] = append(index[hash], value)
}

func (index valueIndex) has(budget *limits.Budget, value cty.Value) (bool, error) {
	size, err := budget.Weigh(value)
	if err != nil {
		return false, err
	}
	candidates := index[hashOf(value)]
	if err := budget.Spend(size.Printing/4 + 4*size.Steps*float64(4+len(candidates))); err != nil {
		return false, err
	}
	return slices.ContainsFunc(candidates, func(candidate cty.Value) bool { return candidate.Equals(value).True() }), nil
}

package template

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

func unifyCost(budget *limits.Budget, args []cty.Value) error {
	return safehcl.SpendOnUnifying(budget, args...)
}

// concatCost knows that only lists are given a common type.
func concatCost(budget *limits.Budget, args []cty.Value) error {
	if slices.ContainsFunc(args, func(arg cty.Value) bool { return !arg.Type().IsListType() }) {
		return nil
	}
	return unifyCost(budget, args)
}

// searchCost allows for a walk over the value for each element that it is compared with.
func searchCost(budget *limits.Budget, args []cty.Value) error {
	size, err := budget.Weigh(args[1])
	if err != nil || !args[0].CanIterateElements() {
		return err
	}
	return budget.Spend(float64(args[0].LengthInt()) * (4 + size.Steps))
}

// flattenCost allows for a copy of the elements at each level.
func flattenCost(budget *limits.Budget, args []cty.Value) error {
	size, err := budget.Weigh(args[0])
	if err != nil {
		return err
	}
	return budget.Spend(size.Steps * float64(size.Depth) / 4)
}

// setOperationCost allows for the several sets of all the elements that cty makes, and sorts, for each argument.
func setOperationCost(budget *limits.Budget, args []cty.Value) error {
	var elements []cty.Value
	for _, set := range args {
		if set.IsKnown() {
			elements = append(elements, set.AsValueSlice()...)
		}
	}
	before := budget.Spent()
	if _, err := safehcl.Distinct(budget, elements); err != nil {
		return err
	}
	_ = budget.Spend((budget.Spent() - before) * float64(4*len(args)))
	return unifyCost(budget, args)
}

func setProductCost(budget *limits.Budget, args []cty.Value) error {
	rows, rowSteps, rowBytes, makesSet := 1.0, 1.0, 0.0, false
	for _, arg := range args {
		if !arg.IsKnown() || !isSequence(arg.Type()) {
			return nil
		}
		if arg.Type().IsTupleType() {
			if err := safehcl.SpendOnUnifying(budget, arg.AsValueSlice()...); err != nil {
				return err
			}
		}
		size, err := budget.Weigh(arg)
		if err != nil {
			return err
		}
		length := float64(max(arg.LengthInt(), 1))
		rows *= float64(arg.LengthInt())
		rowSteps += (size.Steps + size.Printing/8) / length
		rowBytes += float64(size.Bytes) / length
		makesSet = makesSet || arg.Type().IsSetType()
	}
	if !(rows > 0) { // also where an overflow met an empty argument
		return nil
	}
	if err := limits.CheckBytes(rows * rowBytes); err != nil {
		return err
	}
	if makesSet {
		rowSteps *= limits.SetFactor(int(rows), cty.EmptyTuple)
	}
	return budget.Spend(rows * rowSteps)
}

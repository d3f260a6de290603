package polyfill

import (
	"fmt"
	"math"
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A collectionKind is list, set or map.
type collectionKind struct {
	name string
	of   func(element cty.Type) cty.Type
}

// A bound is the parameter min or max.
type bound string

const (
	minimum bound = "min"
	maximum bound = "max"
)

// spec makes the function that takes a collection of this kind and these bounds.
func (k collectionKind) spec(promise string, bounds ...bound) *function.Spec {
	// A parameter of type list(any) would lose the element type of an unknown or empty list on its way.
	params := []function.Parameter{builtin.AnyValue("value", "The "+k.name+", or a value that converts to one.")}
	for _, b := range bounds {
		description := map[bound]string{minimum: "The fewest elements", maximum: "The most elements"}[b]
		params = append(params, function.Parameter{Name: string(b), Description: description + ", a whole number from 0.", Type: cty.Number})
	}
	return &function.Spec{
		Description: fmt.Sprintf("Declares that a %s has %s elements. ", k.name, promise) +
			"Comparisons of its `length` can then be known at plan. Null passes." + assumption,
		Params: params,
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			lengths := map[bound]int{minimum: 0, maximum: math.MaxInt}
			for i, b := range bounds {
				number := args[i+1].AsBigFloat()
				whole, accuracy := number.Int64()
				if !number.IsInt() || accuracy != big.Exact || whole < 0 || whole > math.MaxInt {
					return cty.NilVal, function.NewArgErrorf(i+1, "must be a whole number from 0 to %d", math.MaxInt)
				}
				lengths[b] = int(whole)
			}
			if lengths[maximum] < lengths[minimum] {
				return cty.NilVal, function.NewArgErrorf(2, "must not be less than min")
			}
			return k.assumeLength(args[0], lengths[minimum], lengths[maximum])
		},
	}
}

func (k collectionKind) assumeLength(value cty.Value, least, most int) (cty.Value, error) {
	if value.IsNull() && value.Type() == cty.DynamicPseudoType {
		return value, nil
	}
	collection, err := safehcl.Convert(value, k.of(cty.DynamicPseudoType))
	if err != nil {
		return cty.NilVal, function.NewArgErrorf(0, "must be a %s: %s", k.name, safehcl.WithPath(err))
	}
	if collection.IsNull() {
		return collection, nil
	}

	shortest, longest := lengthRange(collection)
	switch {
	case longest < least:
		return cty.NilVal, function.NewArgErrorf(0, "the %s has fewer elements than were assumed", k.name)
	case shortest > most:
		return cty.NilVal, function.NewArgErrorf(0, "the %s has more elements than were assumed", k.name)
	case collection.IsKnown():
		return collection, nil
	}
	// Once the bounds meet, cty and the engines make a list of that many unknown elements.
	if length := max(least, shortest); length == min(most, longest) && length > maxExactLength {
		return cty.NilVal, fmt.Errorf("the result is %w", limits.ErrResultSize)
	}
	return collection.Refine().CollectionLengthLowerBound(least).CollectionLengthUpperBound(most).NewValue(), nil
}

// An unknown element takes about 32 bytes.
const maxExactLength = limits.MaxResultBytes / 32

// lengthRange allows for the unknown elements of a set, which may turn out equal.
func lengthRange(collection cty.Value) (shortest, longest int) {
	switch {
	case !collection.IsKnown():
		return collection.Range().LengthLowerBound(), collection.Range().LengthUpperBound()
	case collection.Length().IsKnown():
		return collection.LengthInt(), collection.LengthInt()
	}
	for _, element := range collection.Elements() {
		if element.IsWhollyKnown() {
			shortest++
		}
	}
	return max(shortest, 1), collection.LengthInt()
}

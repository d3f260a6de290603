package limits

import (
	"math"

	"github.com/zclconf/go-cty/cty"
)

// Size describes a value, counting a shared part each time that it appears.
type Size struct {
	// Bytes counts text, keys and digits, and one for each element.
	Bytes int
	// Depth is the levels of nesting.
	Depth int
	// Steps is the cost of walking or comparing it.
	Steps float64
	// Printing is the further cost of writing its numbers in decimal.
	Printing float64
}

// SetFactor is how many times dearer the elements of a set are than those of a list. cty sorts them on each
// walk, and encodes two for each comparison unless they are primitive, so nested sets take exponential time.
func SetFactor(length int, element cty.Type) float64 {
	comparisons := math.Log2(float64(max(length, 1)))
	if element.IsPrimitiveType() {
		return 1 + comparisons
	}
	return 1 + 8*comparisons
}

// A survey adds up a Size, and stops as soon as it is past a bound.
type survey struct {
	Size

	maxSteps float64
	maxBytes int
}

// add counts a part. Its factor is the product of the SetFactors around it.
func (s *survey) add(bytes int, steps, factor float64) error {
	s.Bytes += bytes
	s.Steps += (steps + float64(bytes)/BytesPerStep) * factor
	switch {
	case s.Bytes > s.maxBytes:
		return ErrResultSize
	case s.Steps > s.maxSteps:
		return ErrSteps
	}
	return nil
}

func (s *survey) enter(depth int) error {
	if s.Depth = max(s.Depth, depth+1); s.Depth > MaxDepth {
		return ErrDepth
	}
	return nil
}

func (s *survey) addValue(value cty.Value, depth int, factor float64) error {
	ty := value.Type()
	switch {
	case !value.IsKnown() || value.IsNull() || ty == cty.Bool || ty.IsCollectionType() && value.LengthInt() == 0:
		// Such a value is small, but its type need not be.
		return s.addType(ty, depth, factor)
	case ty == cty.String:
		return s.add(len(value.AsString()), 1, factor)
	case ty == cty.Number:
		return s.addNumber(value, factor)
	}

	if err := s.enter(depth); err != nil {
		return err
	}
	if ty.IsSetType() {
		factor *= SetFactor(value.LengthInt(), ty.ElementType())
	}
	keyed := ty.IsMapType() || ty.IsObjectType()
	for elements := value.ElementIterator(); elements.Next(); {
		key, element := elements.Element()
		bytes, steps := 1, 0.0
		if keyed {
			// Keys are sorted on each walk.
			bytes, steps = 1+len(key.AsString()), 2
		}
		if err := s.add(bytes, steps, factor); err != nil {
			return err
		}
		if err := s.addValue(element, depth+1, factor); err != nil {
			return err
		}
	}
	return s.add(0, 1, factor)
}

func (s *survey) addNumber(value cty.Value, factor float64) error {
	number := value.AsBigFloat()
	if err := CheckNumber(number); err != nil {
		return err
	}
	printing := printingSteps(number)
	s.Printing += printing
	if !number.IsInt() {
		// cty compares fractions as text.
		return s.add(digits(number), 1+printing/2, factor)
	}
	return s.add(digits(number), 1, factor)
}

func (s *survey) addType(ty cty.Type, depth int, factor float64) error {
	if err := s.add(0, 1, factor); err != nil || ty.IsPrimitiveType() || ty == cty.DynamicPseudoType {
		return err
	}
	if err := s.enter(depth); err != nil {
		return err
	}
	addPart := func(name string, part cty.Type) error {
		if err := s.add(1+len(name), 0, factor); err != nil {
			return err
		}
		return s.addType(part, depth+1, factor)
	}
	switch {
	case ty.IsCollectionType():
		return s.addType(ty.ElementType(), depth+1, factor)
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			if err := addPart("", element); err != nil {
				return err
			}
		}
	case ty.IsObjectType():
		for name, attribute := range ty.AttributeTypes() {
			if err := addPart(name, attribute); err != nil {
				return err
			}
		}
	}
	return nil
}

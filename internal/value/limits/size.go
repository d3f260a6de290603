package limits

import (
	"cmp"
	"fmt"
	"math"

	"github.com/zclconf/go-cty/cty"
)

// CheckDepth refuses a type nested deeper than MaxDepth. No value is deeper than its type.
func CheckDepth(ty cty.Type) error {
	unbounded := Total{bytes: math.MinInt}
	return unbounded.addType(ty, 0)
}

// CheckResult refuses a value that is too large or too deep, or that contains too long a number.
// It stops at the limit, so it also ends on a huge value that shares its parts.
func CheckResult(value cty.Value) error { return new(Total).addValue(value, 0) }

// CheckBytes refuses to build a value of this size. It takes a float, since products of sizes overflow an integer.
func CheckBytes(size float64) error {
	if size > MaxResultBytes {
		return fmt.Errorf("a value would be %w", ErrResultSize)
	}
	return nil
}

// A Total adds up the size of values: their text, keys and digits, and one byte for each element.
// A shared part counts each time that it appears. The zero value is empty.
type Total struct{ bytes, elements int }

// Add counts a value. It fails where CheckResult would, or once the total is past MaxResultBytes.
func (t *Total) Add(value cty.Value) error {
	if err := t.addValue(value, 0); err != nil {
		return fmt.Errorf("a value is %w", err)
	}
	return nil
}

// Bytes returns the size so far.
func (t *Total) Bytes() int { return t.bytes }

// Elements returns the number of elements and attributes so far, at any depth.
func (t *Total) Elements() int { return t.elements }

func (t *Total) addBytes(bytes int) error {
	if t.bytes += bytes; t.bytes > MaxResultBytes {
		return ErrResultSize
	}
	return nil
}

func (t *Total) addValue(value cty.Value, depth int) error {
	value, _ = value.Unmark()
	ty := value.Type()
	switch {
	case !value.IsKnown() || value.IsNull() || ty == cty.Bool || ty.IsCollectionType() && value.LengthInt() == 0:
		// Such a value is small, but its type need not be.
		return t.addType(ty, depth)
	case ty == cty.String:
		return t.addBytes(len(value.AsString()))
	case ty == cty.Number:
		number := value.AsBigFloat()
		return cmp.Or(CheckNumber(number), t.addBytes(digits(number)))
	case depth == MaxDepth:
		return ErrDepth
	}

	keyed := ty.IsMapType() || ty.IsObjectType()
	for elements := value.ElementIterator(); elements.Next(); {
		key, element := elements.Element()
		t.elements++
		bytes := 1
		if keyed {
			bytes += len(key.AsString())
		}
		if err := cmp.Or(t.addBytes(bytes), t.addValue(element, depth+1)); err != nil {
			return err
		}
	}
	return nil
}

func (t *Total) addType(ty cty.Type, depth int) error {
	switch {
	case ty.IsPrimitiveType() || ty == cty.DynamicPseudoType:
	case depth == MaxDepth:
		return ErrDepth
	case ty.IsCollectionType():
		return t.addType(ty.ElementType(), depth+1)
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			if err := cmp.Or(t.addBytes(1), t.addType(element, depth+1)); err != nil {
				return err
			}
		}
	case ty.IsObjectType():
		for name, attribute := range ty.AttributeTypes() {
			if err := cmp.Or(t.addBytes(1+len(name)), t.addType(attribute, depth+1)); err != nil {
				return err
			}
		}
	}
	return nil
}

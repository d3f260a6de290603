package safehcl

import "github.com/zclconf/go-cty/cty"

// MapMeetsObject reports whether a map is to become an object at some depth.
// Without elements to go by, cty takes every optional attribute to be present, and may panic on one of another type.
func MapMeetsObject(given, want cty.Type) bool {
	switch {
	case given.IsMapType() && want.IsObjectType():
		return true
	case isKeyed(given) != isKeyed(want):
	case given.IsCollectionType():
		return want.IsCollectionType() && MapMeetsObject(given.ElementType(), want.ElementType())
	case given.IsTupleType():
		for i, element := range given.TupleElementTypes() {
			if want.IsCollectionType() && MapMeetsObject(element, want.ElementType()) ||
				want.IsTupleType() && want.Length() == given.Length() && MapMeetsObject(element, want.TupleElementType(i)) {
				return true
			}
		}
	case given.IsObjectType():
		for name, attribute := range given.AttributeTypes() {
			if want.IsMapType() && MapMeetsObject(attribute, want.ElementType()) ||
				want.IsObjectType() && want.HasAttribute(name) && MapMeetsObject(attribute, want.AttributeType(name)) {
				return true
			}
		}
	}
	return false
}

// Retype returns a null for a null, and else an unknown, of the declared type itself.
func Retype(value cty.Value, want cty.Type) cty.Value {
	want = want.WithoutOptionalAttributesDeep()
	switch {
	case value.IsNull():
		return cty.NullVal(want)
	case want != cty.DynamicPseudoType && value.Range().DefinitelyNotNull():
		return cty.UnknownVal(want).RefineNotNull()
	default:
		return cty.UnknownVal(want)
	}
}

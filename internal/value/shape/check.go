package shape

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// Check finds all that keeps a value from converting to a type, and the attributes that the conversion would drop.
func Check(value cty.Value, ty safehcl.Type) (finding.Result, error) {
	return checker{}.run(value, ty)
}

// CheckHiding is Check, but its messages have [*] for each key of a map that hides says so of.
func CheckHiding(value cty.Value, ty safehcl.Type, hides func(key string) bool) (finding.Result, error) {
	return checker{hides: hides}.run(value, ty)
}

type checker struct {
	// hides can be nil.
	hides func(key string) bool
	found *finding.Collector
	// dropsNulls lets an undeclared attribute pass if it is null.
	dropsNulls bool
}

func (c checker) run(value cty.Value, ty safehcl.Type) (finding.Result, error) {
	c.found = new(finding.Collector)
	root := newNode(ty.Constraint, ty.Defaults)
	root.defaulted = true // A null subject has no problems, whatever its type.
	c.check(nil, value, root)
	return c.found.Result()
}

func (c checker) check(at finding.Path, value cty.Value, want *node) {
	switch {
	case c.found.Stopped() || want.Constraint == cty.DynamicPseudoType:
	case value.IsNull() && (want.defaulted || value.Type() == cty.DynamicPseudoType):
	case !value.IsKnown():
		c.checkUnknown(at, value, want)
	case !want.takes(value.Type()):
		c.wrongKind(at, value.Type(), want)
	case value.IsNull() || value.Type().IsCollectionType() && want.element != nil && value.LengthInt() == 0:
		// Terraform compares the types of the parts even where there are no parts.
		if !c.converts(value, want) {
			c.found.Addf(CodeWrongType, at, "%s must be of type %s, but is of type %s.",
				at, typeexpr.TypeString(want.Constraint), typeexpr.TypeString(value.Type()))
		}
	case want.Constraint.IsPrimitiveType():
		if value.Type() == cty.String && want.Constraint != cty.String && !c.converts(value, want) {
			c.found.Addf(CodeWrongType, at, "%s must be %s, but is a string that does not spell one.", at, diag.Kind(want.Constraint))
		}
	case want.Constraint.IsObjectType():
		c.checkObject(at, value, want)
	default:
		c.checkElements(at, value, want)
	}
}

func (c checker) wrongKind(at finding.Path, given cty.Type, want *node) {
	kind := diag.Kind(given)
	if given.IsTupleType() && !want.Constraint.IsTupleType() {
		kind = "a list" // That is what its author sees in [...].
	}
	c.found.Addf(CodeWrongType, at, "%s must be %s, but is %s.", at, diag.Kind(want.Constraint), kind)
}

// converts is for a value without parts, to which no default applies.
func (c checker) converts(value cty.Value, want *node) bool {
	if value.IsNull() && safehcl.MapMeetsObject(value.Type(), want.Constraint) {
		return convert.GetConversionUnsafe(value.Type(), want.Constraint) != nil
	}
	_, err := safehcl.Convert(value, want.Constraint)
	if limits.Exceeded(err) {
		c.found.Stop(err)
	}
	return err == nil
}

func (c checker) checkElements(at finding.Path, value cty.Value, want *node) {
	before, i := c.found.Len(), 0
	for place, element := range finding.Parts(at, value) {
		c.check(place.Hiding(c.hides), element, want.part(i, ""))
		i++
	}
	if want.element != nil && want.open {
		c.checkCommonType(at, value, want, c.found.Len() == before)
	}
}

// checkCommonType checks a collection of "any", whose elements must all convert to one type.
func (c checker) checkCommonType(at finding.Path, value cty.Value, want *node, elementsFit bool) {
	known := value.IsWhollyKnown()
	if !known && (lacksType(value) || want.element.openDefault) {
		c.found.Undecided()
		return
	}
	if !elementsFit || c.found.Stopped() {
		return
	}
	converted, err := want.convert(value)
	switch {
	case limits.Exceeded(err):
		c.found.Stop(err)
	case err != nil:
		c.found.Addf(CodeWrongType, at, "%s must have elements of one type, which Terraform puts in place of \"any\", "+
			"but they have none in common.", at)
	case !known && (lacksType(converted) || !alwaysFits(value.Type(), newNode(converted.Type(), nil), false)):
		c.found.Undecided()
	}
}

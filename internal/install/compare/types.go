package compare

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An input is a variable, or a part of one.
type input struct {
	// names has the variable's name, and then its old one if it seems renamed.
	names []string
	// steps has the name of each attribute on the way to the part, or everyElement.
	steps []string
}

// everyElement is the key under which typeexpr keeps the defaults of a collection's elements.
const everyElement = ""

func (i input) then(step string) input {
	return input{names: i.names, steps: append(slices.Clone(i.steps), step)}
}

// String reads pools[*].disk.size.
func (i input) String() string {
	text := i.names[0]
	for _, step := range i.steps {
		if _, err := strconv.Atoi(step); err == nil {
			text += "[" + step + "]"
		} else if step == everyElement {
			text += "[*]"
		} else {
			text += "." + step
		}
	}
	return text
}

// A constraint is a type with the defaults of its optional attributes, which can be nil.
type constraint struct {
	ty       cty.Type
	defaults *typeexpr.Defaults
}

func (c constraint) part(step string, ty cty.Type) constraint {
	if c.defaults == nil {
		return constraint{ty: ty}
	}
	return constraint{ty, c.defaults.Children[step]}
}

func (c constraint) defaultOf(attribute string) cty.Value {
	if c.defaults != nil {
		if value, has := c.defaults.DefaultValues[attribute]; has {
			return value
		}
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// A typeComparison compares two versions of one variable, part by part.
type typeComparison struct {
	pair     *pair
	variable *module.Variable
	// secret keeps the defaults out of messages.
	secret bool
	public *publicText
}

func (t typeComparison) add(at input, found finding) {
	found.subject, found.declared = "var."+at.String(), t.variable.Range
	t.pair.add(found)
}

func (t typeComparison) compare(at input, from, to constraint) {
	before, after := from.ty, to.ty
	isSequence := func(ty cty.Type) bool { return ty.IsListType() || ty.IsSetType() }
	switch {
	case before.IsObjectType() && after.IsObjectType():
		t.compareObjects(at, from, to)
	case before.IsMapType() && after.IsMapType(), isSequence(before) && isSequence(after):
		if before.IsSetType() != after.IsSetType() {
			// A set loses the order and the repeats of a list.
			t.typeChanged(at, before, after, before.IsSetType())
		}
		t.compare(at.then(everyElement),
			from.part(everyElement, before.ElementType()), to.part(everyElement, after.ElementType()))
	case before.IsTupleType() && after.IsTupleType() && before.Length() == after.Length():
		for i := range before.Length() {
			step := strconv.Itoa(i)
			t.compare(at.then(step), from.part(step, before.TupleElementType(i)), to.part(step, after.TupleElementType(i)))
		}
	case !before.Equals(after):
		converts := !before.HasDynamicTypes() && convert.GetConversion(before.WithoutOptionalAttributesDeep(), after) != nil
		t.typeChanged(at, before, after, converts || after == cty.DynamicPseudoType)
	}
}

func (t typeComparison) typeChanged(at input, before, after cty.Type, widened bool) {
	found := finding{
		code:    CodeTypeChanged,
		summary: fmt.Sprintf("The type of %q changed from %s to %s", at, outline(before), outline(after)),
		detail:  "The new type accepts all that the old one did.",
	}
	if !widened {
		found.breaking, found.use = true, func(c *caller) (hcl.Range, bool) { return c.mayMisfit(at, after) }
		found.detail = "A value that fitted the old type may now be refused, or lose a part."
	}
	t.add(at, found)
}

func (t typeComparison) compareObjects(at input, from, to constraint) {
	before, after := from.ty.AttributeTypes(), to.ty.AttributeTypes()
	removed := onlyIn(before, after)
	renamed := findRenames(attributeTraits(from.ty, removed), attributeTraits(to.ty, onlyIn(after, before)))
	for _, name := range removed {
		found := finding{
			code: CodeAttributeRemoved, breaking: true,
			summary: fmt.Sprintf("Attribute %q was removed", at.then(name)),
			detail:  "A value for it is now dropped without an error.",
			use:     func(c *caller) (hcl.Range, bool) { return c.sets(at.then(name)) },
		}
		found.summary += renamedTo(renamed[name])
		t.add(at.then(name), found)
	}

	for _, name := range slices.Sorted(maps.Keys(after)) {
		part := at.then(name)
		_, existed := before[name]
		wasOptional, isOptional := !existed || from.ty.AttributeOptional(name), to.ty.AttributeOptional(name)
		switch {
		case wasOptional && !isOptional:
			t.add(part, finding{
				code: CodeAttributeRequired, breaking: true,
				summary: fmt.Sprintf("Attribute %q is now required", part),
				detail:  "An object without it is refused. Set it in each one, if only to null.",
				use:     func(c *caller) (hcl.Range, bool) { return c.omits(part) },
			})
		case !wasOptional && isOptional:
			t.add(part, finding{code: CodeTypeChanged, summary: fmt.Sprintf("Attribute %q is now optional", part)})
		case existed && isOptional:
			t.compareDefaults(part, from.defaultOf(name), to.defaultOf(name), before[name], after[name])
		}
		if existed {
			t.compare(part, from.part(name, before[name]), to.part(name, after[name]))
		}
	}
}

// outline writes a type without the attributes of its objects, which can run to pages.
func outline(ty cty.Type) string {
	switch {
	case ty.IsObjectType():
		return "object"
	case ty.IsTupleType():
		return fmt.Sprintf("tuple of %d", ty.Length())
	case ty.IsListType():
		return "list(" + outline(ty.ElementType()) + ")"
	case ty.IsSetType():
		return "set(" + outline(ty.ElementType()) + ")"
	case ty.IsMapType():
		return "map(" + outline(ty.ElementType()) + ")"
	default:
		return typeexpr.TypeString(ty)
	}
}

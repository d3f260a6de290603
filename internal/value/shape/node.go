// Package shape compares a value with a type, and finds all that does not fit.
package shape

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A message lists the attributes of an object type only if they are this few.
const mostNamesListed = 3

// A node is one level of a type, with what every element of a long list would otherwise work out again.
type node struct {
	safehcl.Type

	// defaulted is whether a default takes the place of a null here.
	defaulted bool
	// open is whether the type is "any", or contains it.
	open bool
	// openDefault is whether a default, here or below, can decide what "any" is.
	openDefault bool
	// plain is whether the type is made of primitives, lists, maps and objects alone.
	plain bool

	element    *node
	elements   []*node
	attributes map[string]*node
	names      []string
	required   []string
	remedy     string
}

func newNode(ty cty.Type, defaults *typeexpr.Defaults) *node {
	n := &node{Type: safehcl.Type{Constraint: ty, Defaults: defaults}, open: ty == cty.DynamicPseudoType}
	n.plain = !n.open && !ty.IsSetType() && !ty.IsTupleType()
	if defaults == nil {
		defaults = new(typeexpr.Defaults)
	}
	child := func(ty cty.Type, key string) *node {
		child := newNode(ty, defaults.Children[key])
		_, child.defaulted = defaults.DefaultValues[key]
		child.openDefault = child.openDefault || child.defaulted && child.open
		n.open, n.openDefault = n.open || child.open, n.openDefault || child.openDefault
		// Only the general conversion limits defaults that multiply: several elements that each get defaults in turn.
		multiplies := child.defaulted && child.Defaults != nil && hasSeveralElements(defaults.DefaultValues[key])
		n.plain = n.plain && child.plain && !multiplies
		return child
	}

	switch {
	case ty.IsCollectionType():
		n.element = child(ty.ElementType(), "")
	case ty.IsTupleType():
		for i, element := range ty.TupleElementTypes() {
			n.elements = append(n.elements, child(element, strconv.Itoa(i)))
		}
	case ty.IsObjectType():
		n.names = slices.Sorted(maps.Keys(ty.AttributeTypes()))
		n.attributes = make(map[string]*node, len(n.names))
		for _, name := range n.names {
			n.attributes[name] = child(ty.AttributeType(name), name)
			// A type from an override file keeps the defaults of the one that it replaces.
			if !ty.AttributeOptional(name) && !n.attributes[name].defaulted {
				n.required = append(n.required, name)
			}
		}
		n.remedy = "Remove it."
		if len(n.names) > 0 && len(n.names) <= mostNamesListed {
			n.remedy = "Remove it, or use " + diag.Choices(diag.Quoted(n.names)) + "."
		}
	}
	return n
}

// takes reports whether the outermost level of a type can be converted to this one.
func (n *node) takes(given cty.Type) bool {
	switch want := n.Constraint; {
	case want.IsPrimitiveType():
		return given == want || given.IsPrimitiveType() && (given == cty.String || want == cty.String)
	case want.IsObjectType() || want.IsMapType():
		return given.IsObjectType() || given.IsMapType()
	case want.IsTupleType():
		return given.IsTupleType() && given.Length() == want.Length()
	default:
		return given.IsListType() || given.IsSetType() || given.IsTupleType()
	}
}

// part returns the node for a tuple's index or an object's attribute, which is nil for an undeclared one.
func (n *node) part(index int, name string) *node {
	switch {
	case n.element != nil:
		return n.element
	case n.Constraint.IsTupleType():
		return n.elements[index]
	default:
		return n.attributes[name]
	}
}

// hasSeveralElements reports whether a value is or contains a collection of more than one element.
func hasSeveralElements(value cty.Value) bool {
	for _, part := range cty.DeepValues(value) {
		if part.Type().IsCollectionType() && !part.IsNull() && part.LengthInt() > 1 {
			return true
		}
	}
	return false
}

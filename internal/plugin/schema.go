package plugin

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A Block is the schema of a body: that of a resource, a provider, a nested block or a nested attribute.
type Block struct {
	Attributes map[string]*Attribute
	Blocks     map[string]*Nested
	Deprecated bool
	// Type is the object that has every attribute and every type of nested block.
	Type cty.Type
}

// An Attribute is an argument, or a result that the provider computes, or both.
type Attribute struct {
	Type cty.Type
	// Nested is set for a nested attribute of protocol 6: an argument whose objects have attributes of their own, with
	// their own flags.
	Nested *Nested

	Required, Optional, Computed, Sensitive, WriteOnly, Deprecated bool
}

// IsReadOnly reports whether a configuration may not set the attribute.
func (a *Attribute) IsReadOnly() bool { return !a.Required && !a.Optional }

// Nesting is how the objects of a nested block or attribute are collected.
type Nesting string

// The ways of nesting. A Group is a Single that is never null.
const (
	Single Nesting = "SINGLE"
	Group  Nesting = "GROUP"
	List   Nesting = "LIST"
	Set    Nesting = "SET"
	Map    Nesting = "MAP"
)

// A Nested is a type of nested block, or the objects of a nested attribute.
type Nested struct {
	*Block

	Nesting Nesting
	// Min and Max limit the number of blocks. A Max of 0 is no limit.
	Min, Max int
}

// Collection returns the type of all the objects together, given that of one.
func (n *Nested) Collection(object cty.Type) cty.Type {
	switch n.Nesting {
	case List:
		return cty.List(object)
	case Set:
		return cty.Set(object)
	case Map:
		return cty.Map(object)
	}
	return object
}

// blocksType is the type that a type of nested block has in its parent. Blocks with an attribute of any type can differ
// from each other, so they travel as a tuple or an object.
func (n *Nested) blocksType() cty.Type {
	if (n.Nesting == List || n.Nesting == Map) && n.Type.HasDynamicTypes() {
		return cty.DynamicPseudoType
	}
	return n.Collection(n.Type)
}

// Collect returns the value of some nested blocks, each as Fill returns it. labels has a key for each block of a Map.
func (n *Nested) Collect(blocks []cty.Value, labels []string) cty.Value {
	isMixed := n.blocksType() == cty.DynamicPseudoType
	byLabel := map[string]cty.Value{}
	for i, label := range labels {
		byLabel[label] = blocks[i]
	}
	switch {
	case n.Nesting == List && isMixed:
		return cty.TupleVal(blocks)
	case n.Nesting == Map && isMixed:
		return cty.ObjectVal(byLabel)
	case n.Nesting == List && len(blocks) == 0:
		return cty.ListValEmpty(n.Type)
	case n.Nesting == Set && len(blocks) == 0:
		return cty.SetValEmpty(n.Type)
	case n.Nesting == Map && len(blocks) == 0:
		return cty.MapValEmpty(n.Type)
	case n.Nesting == Group && len(blocks) == 0:
		return n.Fill(nil)
	case len(blocks) == 0:
		return cty.NullVal(n.Type)
	case n.Nesting == List:
		return cty.ListVal(blocks)
	case n.Nesting == Set && cty.CanSetVal(blocks):
		return cty.SetVal(blocks)
	case n.Nesting == Set:
		return cty.UnknownVal(n.blocksType())
	case n.Nesting == Map:
		return cty.MapVal(byLabel)
	}
	return blocks[0]
}

// Fill returns a whole body, as a provider needs it: the given attributes and nested blocks, which must have their
// types already, and for the rest null or no blocks.
func (b *Block) Fill(given map[string]cty.Value) cty.Value {
	body := make(map[string]cty.Value, len(b.Attributes)+len(b.Blocks))
	for name, attribute := range b.Attributes {
		body[name] = cty.NullVal(attribute.Type)
	}
	for name, nested := range b.Blocks {
		body[name] = nested.Collect(nil, nil)
	}
	maps.Copy(body, given)
	return cty.ObjectVal(body)
}

// Names returns those of the attributes and of the types of nested block, in order.
func (b *Block) Names() []string { return slices.Sorted(maps.Keys(b.Type.AttributeTypes())) }

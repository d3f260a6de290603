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
	// Type is the object that has every attribute and every type of nested block.
	Type cty.Type

	// takesAnyType is set if some attribute does, at any depth.
	takesAnyType bool
}

// NewBlock returns the schema that has these attributes and nested blocks.
func NewBlock(attributes map[string]*Attribute, blocks map[string]*Nested) *Block {
	block, types := &Block{Attributes: attributes, Blocks: blocks}, map[string]cty.Type{}
	for name, attribute := range attributes {
		types[name], block.takesAnyType = attribute.Type, block.takesAnyType || attribute.Type.HasDynamicTypes()
	}
	for name, nested := range blocks {
		types[name], block.takesAnyType = nested.blocksType(), block.takesAnyType || nested.takesAnyType
	}
	block.Type = cty.Object(types)
	return block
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

// Constraint is the type that a configured value is converted to. Unlike Type, it lets the objects of a nested attribute
// leave out what is not required.
func (a *Attribute) Constraint() cty.Type {
	if a.Nested == nil {
		return a.Type
	}
	types, optional := map[string]cty.Type{}, []string{}
	for name, inner := range a.Nested.Attributes {
		if types[name] = inner.Constraint(); !inner.Required {
			optional = append(optional, name)
		}
	}
	return a.Nested.Collection(cty.ObjectWithOptionalAttrs(types, optional))
}

// IsSecret reports whether the attribute, or any that is nested in it, is sensitive or write-only.
func (a *Attribute) IsSecret() bool {
	return a.Sensitive || a.WriteOnly ||
		a.Nested != nil && slices.ContainsFunc(slices.Collect(maps.Values(a.Nested.Attributes)), (*Attribute).IsSecret)
}

// AsBlocks returns the schema for writing the attribute as nested blocks, or nil. The engines allow that for a list or a
// set of objects, such as the ingress of aws_security_group.
func (a *Attribute) AsBlocks() *Nested {
	if a.Nested != nil || !a.Type.IsListType() && !a.Type.IsSetType() || !a.Type.ElementType().IsObjectType() {
		return nil
	}
	attributes := map[string]*Attribute{}
	for name, ty := range a.Type.ElementType().AttributeTypes() {
		attributes[name] = &Attribute{Type: ty, Optional: true, Sensitive: a.Sensitive}
	}
	if a.Type.IsSetType() {
		return &Nested{Block: NewBlock(attributes, nil), Nesting: Set}
	}
	return &Nested{Block: NewBlock(attributes, nil), Nesting: List}
}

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
	if (n.Nesting == List || n.Nesting == Map) && n.takesAnyType {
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

// At returns an attribute inside some nested blocks, or nil if there is none. The schema can be nil.
func (b *Block) At(blocks []string, name string) *Attribute {
	switch {
	case b != nil && len(blocks) == 0:
		return b.Attributes[name]
	case b != nil && b.Blocks[blocks[0]] != nil:
		return b.Blocks[blocks[0]].At(blocks[1:], name)
	}
	return nil
}

// Names returns those of the attributes and of the types of nested block, in order.
func (b *Block) Names() []string { return slices.Sorted(maps.Keys(b.Type.AttributeTypes())) }

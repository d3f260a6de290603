package main

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
)

// A node is a resource type, or one of its attributes or blocks, with what has been learned of it so far.
type node struct {
	name     string
	parent   *node
	children []*node
	part     *facts.Part
	// nested is set for whatever has parts: the type, a block, or an argument that holds objects.
	nested     *plugin.Nested
	isRequired bool

	samples
	observed [facts.Otherwise + 1]facts.Effect
	// Nodes are tried together as long as they have the same batch.
	batch int
	// hasManyDefaults is set once two plans have given different values for leaving it out.
	hasManyDefaults bool
}

// Each plan takes time in proportion to the whole schema. So a type with more than mostParts has its deepest blocks
// abridged, until fewParts remain. One that package facts has a row for may have three times as many.
const mostParts, fewParts = 400, 60

func partsIn(schema *plugin.Block) int {
	count := len(schema.Attributes)
	for _, nested := range schema.Blocks {
		count += 1 + partsIn(nested.Block)
	}
	return count
}

// treeOf returns the node of a type, and all below it, parents first.
func treeOf(schema *plugin.Block, isHuge bool) (root *node, all []*node) {
	root = &node{part: &facts.Part{}, nested: &plugin.Nested{Block: schema, Nesting: plugin.Single}}
	for level := []*node{root}; len(level) > 0; {
		level = slices.DeleteFunc(level, func(n *node) bool { return n.nested == nil })
		size := len(all)
		for _, n := range level {
			size += len(n.nested.Type.AttributeTypes())
		}
		var next []*node
		for _, n := range level {
			if n.part.IsAbridged = isHuge && n != root && size > fewParts; !n.part.IsAbridged {
				n.addChildren()
				next = append(next, n.children...)
			}
		}
		all, level = append(all, next...), next
	}
	return root, all
}

func (n *node) addChildren() {
	n.part.Parts = map[string]*facts.Part{}
	for _, name := range n.nested.Names() {
		child := &node{name: name, parent: n, nested: n.nested.Blocks[name]}
		if attribute := n.nested.Attributes[name]; attribute == nil {
			child.isRequired = child.nested.Min > 0
			child.part = &facts.Part{IsBlock: true, IsSet: child.nested.Nesting == plugin.Set}
		} else {
			child.isRequired = attribute.Required
			child.part = &facts.Part{
				Type: attribute.Type, IsSet: attribute.Type.IsSetType(), IsComputed: attribute.Computed, IsWriteOnly: attribute.WriteOnly,
				// The older SDK declares every id as optional, but no configuration may set it.
				IsReadOnly: attribute.IsReadOnly() || child.isID() && attribute.Computed,
			}
			if !child.part.IsReadOnly {
				child.nested = objectsOf(attribute)
			}
			child.samples = firstSamples(child)
		}
		n.children, n.part.Parts[name] = append(n.children, child), child.part
	}
}

// objectsOf describes an argument that holds objects as if it were a block. It returns nil for any other.
func objectsOf(attribute *plugin.Attribute) *plugin.Nested {
	object, nesting := attribute.Type, plugin.Single
	switch {
	case attribute.Nested != nil:
		return attribute.Nested
	case object.IsListType():
		object, nesting = object.ElementType(), plugin.List
	case object.IsSetType():
		object, nesting = object.ElementType(), plugin.Set
	}
	if !object.IsObjectType() {
		return nil
	}
	block := &plugin.Block{Type: object, Attributes: map[string]*plugin.Attribute{}}
	for name, attributeType := range object.AttributeTypes() {
		block.Attributes[name] = &plugin.Attribute{Type: attributeType, Optional: true}
	}
	return &plugin.Nested{Block: block, Nesting: nesting}
}

func (n *node) isID() bool { return n.name == "id" && n.parent.parent == nil }

// isArgument reports whether the node is a value that a configuration sets and a state keeps.
func (n *node) isArgument() bool {
	return n.nested == nil && !n.part.IsReadOnly && !n.part.IsWriteOnly && !n.part.IsIgnored
}

// isWithin also holds for the node itself.
func (n *node) isWithin(outer *node) bool {
	return n == outer || n.parent != nil && n.parent.isWithin(outer)
}

func (n *node) depth() int {
	if n.parent == nil {
		return 0
	}
	return n.parent.depth() + 1
}

// find follows the names in a path as far as the tree has them.
func (n *node) find(path cty.Path) *node {
	for _, step := range path {
		if attribute, isName := step.(cty.GetAttrStep); isName {
			i := slices.IndexFunc(n.children, func(child *node) bool { return child.name == attribute.Name })
			if i < 0 {
				break
			}
			n = n.children[i]
		}
	}
	return n
}

// objectsIn returns the objects in a value of the node. One that is null or unknown has none.
func (n *node) objectsIn(value cty.Value) []cty.Value {
	switch {
	case value.IsNull() || !value.IsKnown():
		return nil
	case n.nested.Nesting == plugin.Single || n.nested.Nesting == plugin.Group:
		return []cty.Value{value}
	}
	return value.AsValueSlice()
}

func (n *node) collect(objects []cty.Value) cty.Value {
	return n.nested.Collect(objects, []string{"first", "second"}[:min(len(objects), 2)])
}

// A body is a whole configuration, state or plan, as the value of each node in the first block of its kind. It lacks
// the nodes of the blocks that are not there.
type body map[*node]cty.Value

func (n *node) spread(value cty.Value, into body) body {
	into[n] = value
	if n.nested != nil {
		if objects := n.objectsIn(value); len(objects) > 0 && objects[0].IsKnown() && !objects[0].IsNull() {
			for _, child := range n.children {
				child.spread(objects[0].GetAttr(child.name), into)
			}
		}
	}
	return into
}

// Settings are what a configuration has besides that which is required: the value of an attribute, or the number of
// blocks. A setting brings the blocks around it along.
type settings map[*node]cty.Value

func (s settings) configuration(root *node) cty.Value {
	around := map[*node]bool{}
	for n := range s {
		for outer := n.parent; outer != nil; outer = outer.parent {
			around[outer] = true
		}
	}
	return s.object(root, around, 0)
}

// object returns one block. The variant tells a second block from the first, as a set would merge two that are equal.
func (s settings) object(n *node, around map[*node]bool, variant int) cty.Value {
	given := map[string]cty.Value{}
	for _, child := range n.children {
		value, isSet := s[child]
		switch {
		case child.nested != nil && (isSet || child.isRequired || around[child]):
			count := int64(1)
			if isSet {
				count, _ = value.AsBigFloat().Int64()
			}
			var objects []cty.Value
			for i := range int(count) {
				objects = append(objects, s.object(child, around, max(i, variant)))
			}
			given[child.name] = child.collect(objects)
		case isSet && variant == 0:
			given[child.name] = value
		case isSet || child.isRequired && !child.part.IsWriteOnly:
			given[child.name] = child.sample(variant)
		}
	}
	return n.nested.Fill(given)
}

// rewrite returns an object with each attribute replaced, also in its blocks.
func (n *node) rewrite(object cty.Value, replace func(*node, cty.Value) cty.Value) cty.Value {
	if len(n.children) == 0 || object.IsNull() || !object.IsKnown() {
		return object
	}
	values := object.AsValueMap()
	for _, child := range n.children {
		value := values[child.name]
		if child.nested != nil {
			objects := child.objectsIn(value)
			for i := range objects {
				objects[i] = child.rewrite(objects[i], replace)
			}
			if len(objects) > 0 || child.part.IsBlock {
				values[child.name] = child.collect(objects)
				continue
			}
		}
		values[child.name] = replace(child, value)
	}
	return cty.ObjectVal(values)
}

// propose does what the engine does before it asks for a plan: a computed attribute that is left out keeps its value.
// The blocks of a set do so only while the set stays as it was.
func (n *node) propose(configured cty.Value, prior, before, after body) cty.Value {
	if len(n.children) == 0 {
		return configured
	}
	values := configured.AsValueMap()
	for _, child := range n.children {
		value := values[child.name]
		if old, existed := prior[child]; !existed {
			continue
		} else if value.IsNull() && child.part.IsComputed {
			values[child.name] = old
		} else if child.part.IsBlock && (!child.part.IsSet || before[child].RawEquals(after[child])) {
			if objects := child.objectsIn(value); len(objects) > 0 {
				objects[0] = child.propose(objects[0], prior, before, after)
				values[child.name] = child.collect(objects)
			}
		}
	}
	return cty.ObjectVal(values)
}

// isZero holds for null, "", 0, false and an empty collection.
func isZero(value cty.Value) bool {
	return value.IsNull() || value.IsKnown() && value.RawEquals(zeroOf(value.Type()))
}

func zeroOf(t cty.Type) cty.Value {
	switch {
	case t == cty.String:
		return cty.StringVal("")
	case t == cty.Number:
		return cty.Zero
	case t == cty.Bool:
		return cty.False
	case t.IsListType():
		return cty.ListValEmpty(t.ElementType())
	case t.IsSetType():
		return cty.SetValEmpty(t.ElementType())
	case t.IsMapType():
		return cty.MapValEmpty(t.ElementType())
	}
	return cty.NullVal(t)
}

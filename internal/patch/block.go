package patch

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A block is a block of an editor's file. Unlike package module, which merges files and knows what a block means,
// it knows where each part is written.
type block struct {
	*editor

	body hcl.Body
	// native is nil in JSON.
	native *hclsyntax.Block
}

func (e *editor) block(definition module.Definition) block {
	found := block{editor: e, body: definition.Body}
	if body, isNative := e.file.Body.(*hclsyntax.Body); isNative {
		at, _ := slices.BinarySearchFunc(body.Blocks, definition.TypeRange.Start.Byte,
			func(b *hclsyntax.Block, start int) int {
				return b.TypeRange.Start.Byte - start
			})
		found.native = body.Blocks[at]
	}
	return found
}

// top returns the file's own body, which can be read but not added to.
func (e *editor) top() block { return block{editor: e, body: e.file.Body} }

// nested returns the blocks of a type that are written directly in this one, and that begin with some labels.
// JSON writes an object argument as it writes a block, so that counts as one.
func (b block) nested(blockType string, labels ...string) []block {
	var found []block
	if body, isNative := b.body.(*hclsyntax.Body); isNative {
		for _, inner := range body.Blocks {
			if inner.Type == blockType && len(inner.Labels) >= len(labels) &&
				slices.Equal(inner.Labels[:len(labels)], labels) {
				found = append(found, block{editor: b.editor, body: inner.Body, native: inner})
			}
		}
		return found
	}
	header := hcl.BlockHeaderSchema{Type: blockType, LabelNames: labels}
	content, _, _ := b.body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{header}})
	for _, inner := range content.Blocks {
		// The parser takes any element of an array for a block.
		if next := (block{editor: b.editor, body: inner.Body}); slices.Equal(inner.Labels, labels) && next.isObject() {
			found = append(found, next)
		}
	}
	return found
}

func (b block) isObject() bool { return b.source[b.closingBrace()] == '}' }

// bodies returns where the arguments of a type of nested block are: in its static blocks, and its dynamic ones'
// content.
func (b block) bodies(blockType string) []block {
	found := b.nested(blockType)
	for _, dynamic := range b.nested("dynamic", blockType) {
		found = append(found, dynamic.nested("content")...)
	}
	return found
}

// bodiesAt follows a path of nested block types. The empty path leads to the block itself.
func (b block) bodiesAt(path []string) []block {
	if len(path) == 0 {
		return []block{b}
	}
	var found []block
	for _, inner := range b.bodies(path[0]) {
		found = append(found, inner.bodiesAt(path[1:])...)
	}
	return found
}

// attribute returns nil if the block does not set it. In JSON it finds a static nested block too.
func (b block) attribute(name string) *hcl.Attribute {
	content, _, _ := b.body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// has reports whether the block has an argument or a nested block of a name.
func (b block) has(name string) bool { return b.attribute(name) != nil || b.hasBlock(name) }

// hasBlock reports whether the block has something of a name that is certainly a nested block.
func (b block) hasBlock(name string) bool {
	return len(b.nested("dynamic", name)) > 0 || !b.file.JSON && len(b.nested(name)) > 0
}

// hasAt is has for a name in the nested blocks that the rest of a path leads to.
func (b block) hasAt(path []string) bool {
	last := len(path) - 1
	return slices.ContainsFunc(b.bodiesAt(path[:last]), func(inner block) bool { return inner.has(path[last]) })
}

func (b block) closingBrace() int {
	if b.native == nil {
		return b.body.MissingItemRange().Start.Byte
	}
	return b.native.CloseBraceRange.Start.Byte
}

// add appends what argument or nestedBlock returned.
func (b block) add(item string) {
	end := b.closingBrace()
	if b.additions[end] == nil {
		b.additions[end] = &addition{to: b}
	}
	b.additions[end].items = append(b.additions[end].items, item)
}

// setArgument adds or replaces an argument, given a value in native syntax.
func (b block) setArgument(name, value string) {
	if existing := b.attribute(name); existing != nil {
		b.replace(hcl.RangeBetween(existing.Expr.Range(), existing.Range), b.expression(value))
		return
	}
	b.add(b.argument(name, b.expression(value)))
}

// removeNamed deletes the argument or the nested blocks of a name. In JSON it deletes only the first, as each deletion
// changes where the commas belong.
func (b block) removeNamed(name string) {
	existing := b.attribute(name)
	if !b.file.JSON {
		if existing != nil {
			b.remove(existing.Range)
		}
		for _, inner := range slices.Concat(b.nested(name), b.nested("dynamic", name)) {
			b.remove(inner.native.Range())
		}
		return
	}
	if existing != nil {
		b.removeFromJSON(existing.Range)
		return
	}
	for _, group := range b.nested("dynamic") {
		if dynamic := group.attribute(name); dynamic != nil {
			// The property dynamic must name a type, so the last one takes it along.
			whole := b.attribute("dynamic")
			if whole.Range.Overlaps(dynamic.Range) && countProperties(whole.Expr) == 1 {
				dynamic = whole
			}
			b.removeFromJSON(dynamic.Range)
			return
		}
	}
}

// countProperties counts those of a JSON object, or of the objects in an array.
func countProperties(expr hcl.Expression) int {
	pairs, _ := hcl.ExprMap(expr)
	elements, _ := hcl.ExprList(expr)
	count := len(pairs)
	for _, element := range elements {
		count += countProperties(element)
	}
	return count
}

// removeFromJSON deletes a property, with the comma that parts it from a neighbor.
func (e *editor) removeFromJSON(at hcl.Range) {
	const space = " \t\r\n"
	start, end := at.Start.Byte, at.End.Byte
	if rest, hasNext := bytes.CutPrefix(bytes.TrimLeft(e.source[end:], space), []byte(",")); hasNext {
		end = len(e.source) - len(bytes.TrimLeft(rest, space))
	} else {
		start = len(bytes.TrimSuffix(bytes.TrimRight(e.source[:start], space), []byte(",")))
	}
	e.splices = append(e.splices, splice{start: start, end: end})
}

package module

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Block is anything that refers to other things in its module.
type Block struct {
	Range      hcl.Range
	References []Reference
	// Arguments has the top-level arguments, as the override files leave them. A local value has one, named value.
	// In JSON only a provider's schema tells a nested block from an argument, so those are here too.
	Arguments map[string]*Argument
	// Definitions has the block as it is written in its own file, and then in each override file.
	Definitions []Definition
}

// An Argument is a name that is set to an expression.
type Argument struct {
	Expr hcl.Expression
	// Range covers the name and the expression.
	Range, NameRange hcl.Range
	File             *File
}

// A Definition is a top-level block in one file.
type Definition struct {
	*hcl.Block

	File *File
}

// define adds a definition and its arguments, and returns what it contains.
func (b *Block) define(f *File, block *hcl.Block) []item {
	b.Definitions = append(b.Definitions, Definition{File: f, Block: block})
	items := f.items(block.Body)
	if b.Arguments == nil {
		b.Arguments = make(map[string]*Argument, len(items))
	}
	for _, argument := range items {
		if argument.expr != nil && argument.iterators == nil {
			b.Arguments[argument.name] = &Argument{Expr: argument.expr, Range: argument.at, NameRange: argument.nameAt, File: f}
		}
	}
	return items
}

// merge adds what items refer to. An override file's items take the place of all earlier ones of their name.
func (b *Block) merge(f *File, items []item) {
	if f.Override {
		// The engines refuse or ignore these in an override file.
		items = without(items, "depends_on", "lifecycle", "precondition", "validation")
		b.References = slices.DeleteFunc(b.References, func(earlier Reference) bool { return len(only(items, earlier.item)) > 0 })
	}
	for _, added := range items {
		if added.expr == nil || added.name != "depends_on" && added.name != "replace_triggered_by" {
			b.References = append(b.References, f.references(added)...)
			continue
		}
		elements, _ := hcl.ExprList(added.expr)
		for _, element := range elements {
			b.References = append(b.References, parseReferences(Unquoted(element).Variables(), added.name)...)
		}
	}
}

// An item is an argument or a nested block. In JSON only a provider's schema tells the two apart, so all are arguments.
type item struct {
	// name is the label for a dynamic block.
	name       string
	at, nameAt hcl.Range
	// One of expr and body is set.
	expr hcl.Expression
	body hcl.Body
	// iterators are the names that a dynamic block binds.
	iterators []string
}

func only(items []item, names ...string) []item {
	var kept []item
	for _, candidate := range items {
		if slices.Contains(names, candidate.name) {
			kept = append(kept, candidate)
		}
	}
	return kept
}

func without(items []item, names ...string) []item {
	return slices.DeleteFunc(slices.Clone(items), func(candidate item) bool { return slices.Contains(names, candidate.name) })
}

// items returns what a body holds, in the order of the file.
func (f *File) items(body hcl.Body) []item {
	var items []item
	if native, isNative := body.(*hclsyntax.Body); isNative {
		items = nativeItems(native)
	} else {
		attributes, _ := body.JustAttributes()
		for name, attribute := range attributes {
			items = append(items, jsonItems(name, attribute.NameRange, attribute.Expr)...)
		}
	}

	// The block named _ holds arguments whose names would otherwise be read as meta-arguments.
	for _, escape := range only(items, "_") {
		items = append(without(items, "_"), without(f.nested(escape), metaArguments...)...)
	}
	slices.SortFunc(items, func(a, b item) int { return a.at.Start.Byte - b.at.Start.Byte })
	return items
}

var metaArguments = []string{
	"alias", "connection", "count", "depends_on", "for_each", "lifecycle",
	"provider", "providers", "provisioner", "source", "version",
}

// nested returns what a nested block holds.
func (f *File) nested(block item) []item {
	if block.body != nil {
		return f.items(block.body)
	}
	var items []item
	for _, pair := range jsonPairs(block.expr) {
		items = append(items, jsonItems(jsonString(pair.Key), pair.Key.Range(), pair.Value)...)
	}
	return items
}

func nativeItems(body *hclsyntax.Body) []item {
	items := make([]item, 0, len(body.Attributes)+len(body.Blocks))
	for name, attribute := range body.Attributes {
		items = append(items, item{name: name, at: attribute.SrcRange, nameAt: attribute.NameRange, expr: attribute.Expr})
	}
	for _, block := range body.Blocks {
		nested := item{name: block.Type, at: block.TypeRange, body: block.Body}
		if block.Type == "dynamic" && len(block.Labels) == 1 {
			nested.name, nested.iterators = block.Labels[0], block.Labels
			if iterator, named := block.Body.Attributes["iterator"]; named {
				nested.iterators = []string{hcl.ExprAsKeyword(iterator.Expr)}
			}
		}
		items = append(items, nested)
	}
	return items
}

package module

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// A Body is the arguments and the nested blocks of a block.
//
// In JSON only a provider's schema tells a nested block from an argument. There, a property counts as a block if the
// language says that it is one, or if it holds a dynamic block or a comment. Any other is an argument.
type Body struct {
	Arguments map[string]*Argument
	// Nested is in the order of the source.
	Nested []*Nested
}

// An Argument is a name that is set to an expression.
type Argument struct {
	Name string
	Expr hcl.Expression
	// Range covers the name and the expression.
	Range, NameRange hcl.Range
	File             *File
	// References are those of the expression, without the iterators of the dynamic blocks around it.
	// An argument that the engines do not evaluate, such as provider or ignore_changes, has none.
	References []Reference
	// Evaluated is false for such an argument, and for a list of addresses such as depends_on.
	Evaluated bool
	// Malformed has the uses of each and count that the engines refuse wherever they are, such as each.name.
	Malformed []hcl.Traversal
	// BuiltIn has the references to what no block declares, such as path.module, each.key and self.id.
	BuiltIn []hcl.Traversal
}

// A Nested is a block inside another, or a top-level block that declares nothing, such as moved.
type Nested struct {
	// Body is that of the content block, for a dynamic block.
	Body
	// Type is the type of the blocks that it yields, for a dynamic block.
	Type   string
	Labels []string
	// Range is that of the header.
	Range hcl.Range
	// Dynamic is nil for a block that is written out.
	Dynamic *Dynamic
	// IsGuess is set in JSON for a block that only looks like one, and for those inside it. It can as well be an
	// argument whose value happens to have a key such as dynamic, so no error may rest on its being a block.
	IsGuess bool
}

// A Dynamic is what a dynamic block has besides its content.
type Dynamic struct {
	// Iterator is the name that stands for an element in the content.
	Iterator string
	// ForEach is nil if the block lacks it, which the engines refuse. Labels is nil for most blocks.
	ForEach, Labels *Argument
}

// Blocks returns the nested blocks of one type, dynamic ones included.
func (b *Body) Blocks(blockType string) []*Nested {
	return lists.Filter(b.Nested, func(nested *Nested) bool { return nested.Type == blockType })
}

// Argument returns the argument at a path of block types and a name, such as lifecycle and enabled, or nil.
// Of several blocks that have it, the last counts.
func (b *Body) Argument(path ...string) *Argument {
	if len(path) == 1 {
		return b.Arguments[path[0]]
	}
	var found *Argument
	for _, nested := range b.Blocks(path[0]) {
		found = cmp.Or(nested.Argument(path[1:]...), found)
	}
	return found
}

// SortedArguments returns the body's own arguments in the order of the source.
func (b *Body) SortedArguments() []*Argument {
	sorted := slices.AppendSeq(make([]*Argument, 0, len(b.Arguments)), maps.Values(b.Arguments))
	slices.SortFunc(sorted, func(a, b *Argument) int { return ComparePlaces(a.Range, b.Range) })
	return sorted
}

// AllArguments returns the arguments of the body and of the blocks in it, at any depth.
func (b *Body) AllArguments() []*Argument {
	all := b.SortedArguments()
	for _, nested := range b.Nested {
		if dynamic := nested.Dynamic; dynamic != nil {
			for _, argument := range []*Argument{dynamic.ForEach, dynamic.Labels} {
				if argument != nil {
					all = append(all, argument)
				}
			}
		}
		all = append(all, nested.AllArguments()...)
	}
	return all
}

// appendReferences adds those that keep accepts, from the arguments at any depth.
func (b *Body) appendReferences(kept []Reference, keep func(Reference) bool) []Reference {
	for _, argument := range b.AllArguments() {
		for _, reference := range argument.References {
			if keep(reference) {
				kept = append(kept, reference)
			}
		}
	}
	return kept
}

// remove deletes the argument and the nested blocks of a name.
func (b *Body) remove(name string) {
	delete(b.Arguments, name)
	b.Nested = slices.DeleteFunc(b.Nested, func(nested *Nested) bool { return nested.Type == name })
}

// ComparePlaces orders ranges by their file, and then by where they begin.
func ComparePlaces(a, b hcl.Range) int {
	return cmp.Or(
		cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Start.Line, b.Start.Line),
		cmp.Compare(a.Start.Column, b.Start.Column),
	)
}

// A bodyReader reads the body of one block, in either syntax.
type bodyReader struct {
	file *File
	// path has the types of the blocks around the body, with dots between them, as in resource.lifecycle.
	path string
	// iterators are the names that the dynamic blocks around the body bind.
	iterators []string
	// isGuessing is set inside a block for which Nested.IsGuess holds.
	isGuessing bool
}

func (f *File) readBlock(block *hcl.Block) Body {
	return bodyReader{file: f, path: block.Type}.read(block.Body)
}

func (r bodyReader) read(written hcl.Body) Body {
	native, isNative := written.(*hclsyntax.Body)
	if !isNative {
		return r.readJSONBody(written)
	}
	body := Body{Arguments: make(map[string]*Argument, len(native.Attributes))}
	for name, attribute := range native.Attributes {
		body.Arguments[name] = r.argument(name, attribute.NameRange, attribute.Expr)
	}
	for _, block := range native.Blocks {
		if block.Type == "dynamic" && len(block.Labels) == 1 {
			body.Nested = append(body.Nested, r.readDynamic(block))
			continue
		}
		body.Nested = append(body.Nested, &Nested{
			Body: r.inside(block.Type).read(block.Body), Type: block.Type, Labels: block.Labels,
			Range: block.DefRange(),
		})
	}
	return body
}

func (r bodyReader) readDynamic(block *hclsyntax.Block) *Nested {
	settings := map[string]hcl.KeyValuePair{}
	for name, attribute := range block.Body.Attributes {
		settings[name] = hcl.KeyValuePair{
			Key: &hclsyntax.LiteralValueExpr{SrcRange: attribute.NameRange}, Value: attribute.Expr,
		}
	}
	nested, inside := r.dynamic(block.Labels[0], block.DefRange(), settings)
	for _, content := range block.Body.Blocks {
		nested.Body = inside.read(content.Body)
	}
	return nested
}

// dynamic returns a dynamic block without its content, and the reader for that content.
func (r bodyReader) dynamic(
	blockType string, at hcl.Range, settings map[string]hcl.KeyValuePair,
) (*Nested, bodyReader) {
	dynamic := &Dynamic{Iterator: blockType}
	if iterator, named := settings["iterator"]; named {
		dynamic.Iterator = hcl.ExprAsKeyword(iterator.Value)
	}
	inside := r.inside(blockType)
	inside.iterators = append(slices.Clip(r.iterators), dynamic.Iterator)
	if forEach, given := settings["for_each"]; given {
		dynamic.ForEach = r.argument("for_each", forEach.Key.Range(), forEach.Value)
	}
	if labels, given := settings["labels"]; given {
		dynamic.Labels = inside.argument("labels", labels.Key.Range(), labels.Value)
	}
	return &Nested{Type: blockType, Range: at, Dynamic: dynamic, IsGuess: r.isGuessing}, inside
}

func (r bodyReader) inside(blockType string) bodyReader {
	r.path += "." + blockType
	return r
}

func (r bodyReader) argument(name string, nameAt hcl.Range, expr hcl.Expression) *Argument {
	argument := &Argument{
		Name: name, Expr: expr, Range: hcl.RangeBetween(nameAt, expr.Range()), NameRange: nameAt, File: r.file,
	}
	var traversals []hcl.Traversal
	switch meaningOf(r.path, name) {
	case evaluated:
		argument.Evaluated, traversals = true, expr.Variables()
	case addresses:
		elements, _ := hcl.ExprList(expr)
		for _, element := range elements {
			traversals = append(traversals, Unquoted(element).Variables()...)
		}
	}
	for _, traversal := range traversals {
		if slices.Contains(r.iterators, traversal.RootName()) {
			continue
		}
		if reference, refers := ParseReference(traversal); refers {
			reference.Range, reference.Argument = traversal.SourceRange(), name
			argument.References = append(argument.References, reference)
		} else if isMalformed(traversal) {
			argument.Malformed = append(argument.Malformed, traversal)
		} else {
			argument.BuiltIn = append(argument.BuiltIn, traversal)
		}
	}
	return argument
}

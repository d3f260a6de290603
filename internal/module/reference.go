package module

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Kind is a namespace of a module, spelt as the prefix of its addresses.
type Kind string

// The kinds of thing that an expression can refer to.
const (
	Managed    Kind = ""
	Data       Kind = "data."
	Ephemeral  Kind = "ephemeral."
	InputValue Kind = "var."
	LocalValue Kind = "local."
	ModuleCall Kind = "module."
)

// A Symbol names something in a module. A resource's Name is its type, a dot and its name.
type Symbol struct {
	Kind Kind
	Name string
}

func (s Symbol) String() string { return string(s.Kind) + s.Name }

// A Reference is one mention of a symbol.
type Reference struct {
	Symbol

	// Output is the one output of a module that is meant. It is empty where the engines take the whole module as meant.
	Output string
	// Keyed is whether a literal key picks one instance of a resource, as in aws_vpc.this[0].
	Keyed bool
	Range hcl.Range

	// item is the argument or nested block that it is in, for an override file to replace.
	item string
}

func (f *File) references(in item) []Reference {
	return parseReferences(f.traversals(in, nil), in.name)
}

func parseReferences(traversals []hcl.Traversal, item string) []Reference {
	var references []Reference
	for _, traversal := range traversals {
		if reference, refers := ParseReference(traversal); refers {
			reference.Range, reference.item = traversal.SourceRange(), item
			references = append(references, reference)
		}
	}
	return references
}

// traversals returns what an item refers to, less the names that dynamic blocks around it bind.
func (f *File) traversals(in item, iterators []string) []hcl.Traversal {
	switch {
	case in.body == nil && f.JSON:
		return jsonTraversals(in.expr, slices.Concat(iterators, in.iterators))
	case in.body == nil:
		return unbound(in.expr.Variables(), iterators)
	}
	var traversals []hcl.Traversal
	for _, nested := range f.items(in.body) {
		if nested.name == "for_each" {
			traversals = append(traversals, f.traversals(nested, iterators)...)
		} else {
			traversals = append(traversals, f.traversals(nested, slices.Concat(iterators, in.iterators))...)
		}
	}
	return traversals
}

func unbound(traversals []hcl.Traversal, iterators []string) []hcl.Traversal {
	return slices.DeleteFunc(traversals, func(traversal hcl.Traversal) bool { return slices.Contains(iterators, traversal.RootName()) })
}

// Unquoted reads a string as the expression in it. That is how JSON, and native syntax of old, write a bare reference.
func Unquoted(expr hcl.Expression) hcl.Expression {
	// No address is this long, and the parser's stack is safe from so short a text.
	const longest = 4096
	if text, literal := literalString(expr); literal && len(text) <= longest {
		if inner, diags := hclsyntax.ParseExpression([]byte(text), expr.Range().Filename, expr.Range().Start); !diags.HasErrors() {
			return inner
		}
	}
	return expr
}

// ParseReference returns the symbol that a traversal begins with. It has none for each, count, path and the like.
func ParseReference(traversal hcl.Traversal) (reference Reference, refers bool) {
	first, second := attributeAt(traversal, 1), attributeAt(traversal, 2)
	resource := func(kind Kind, resourceType, name string, keyAt int) (Reference, bool) {
		return Reference{Symbol: Symbol{kind, resourceType + "." + name}, Keyed: hasKeyAt(traversal, keyAt)}, resourceType != "" && name != ""
	}
	switch root := traversal.RootName(); root {
	case "count", "each", "path", "self", "terraform", "tofu":
		return Reference{}, false
	case "var", "local":
		return Reference{Symbol: Symbol{Kind(root + "."), first}}, first != ""
	case "module":
		if hasKeyAt(traversal, 2) {
			second = attributeAt(traversal, 3)
		}
		return Reference{Symbol: Symbol{ModuleCall, first}, Output: second}, first != ""
	case "data", "ephemeral":
		return resource(Kind(root+"."), first, second, 3)
	case "resource":
		return resource(Managed, first, second, 3)
	default:
		return resource(Managed, root, first, 2)
	}
}

// attributeAt returns the name at a step of a traversal, or "" if the step is no attribute.
func attributeAt(traversal hcl.Traversal, step int) string {
	if step >= len(traversal) {
		return ""
	}
	attribute, _ := traversal[step].(hcl.TraverseAttr)
	return attribute.Name
}

func hasKeyAt(traversal hcl.Traversal, step int) bool {
	return step < len(traversal) && attributeAt(traversal, step) == ""
}

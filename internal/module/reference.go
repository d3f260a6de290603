package module

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
)

// A Reference is one mention of a symbol.
type Reference struct {
	addrs.Symbol

	// Output is the one output of a module that is meant. It is empty where the engines take the whole module as meant.
	Output string
	// Keyed is whether a literal key picks one instance, as in aws_vpc.this[0]. For a resource, Key is that key.
	Keyed bool
	Key   cty.Value
	// SkipsKey is whether an attribute follows a resource's name directly, as in aws_vpc.this.id.
	SkipsKey bool
	// Rest has the steps from a resource's instance on, such as .tags["a"].
	Rest  hcl.Traversal
	Range hcl.Range

	// Argument is the name of the argument that it is in, such as depends_on.
	Argument string
}

// References returns the references in the module that keep accepts, in the order of the source. That includes those in
// the inputs of module blocks, in provider, import and action blocks, and in the settings of a backend.
func (c *Config) References(keep func(Reference) bool) []Reference {
	var kept []Reference
	for _, block := range c.Blocks() {
		kept = block.appendReferences(kept, keep)
	}
	for _, other := range c.Other {
		kept = other.appendReferences(kept, func(r Reference) bool {
			// The settings of state encryption name their own blocks as if those were resources.
			return (other.Type != "terraform" || r.Kind == addrs.InputValue || r.Kind == addrs.LocalValue) && keep(r)
		})
	}
	slices.SortFunc(kept, func(a, b Reference) int { return ComparePlaces(a.Range, b.Range) })
	return kept
}

// Unquoted reads a string as the expression in it. That is how JSON, and native syntax of old, write a bare reference.
func Unquoted(expr hcl.Expression) hcl.Expression {
	// No address is this long, and the parser's stack is safe from so short a text.
	const longest = 4096
	if text, literal := literalString(expr); literal && len(text) <= longest {
		at := expr.Range()
		if inner, diags := hclsyntax.ParseExpression([]byte(text), at.Filename, at.Start); !diags.HasErrors() {
			return inner
		}
	}
	return expr
}

// ParseReference returns the symbol that a traversal begins with. It has none for each, count, path and the like.
func ParseReference(traversal hcl.Traversal) (reference Reference, refers bool) {
	first, second := attributeAt(traversal, 1), attributeAt(traversal, 2)
	resource := func(kind addrs.Kind, resourceType, name string, keyAt int) (Reference, bool) {
		found := Reference{
			Symbol: addrs.Symbol{Kind: kind, Name: resourceType + "." + name},
			Keyed:  hasKeyAt(traversal, keyAt), SkipsKey: attributeAt(traversal, keyAt) != "",
		}
		if found.Keyed {
			index, _ := traversal[keyAt].(hcl.TraverseIndex)
			found.Key, keyAt = index.Key, keyAt+1
		}
		found.Rest = traversal[min(keyAt, len(traversal)):]
		return found, resourceType != "" && name != ""
	}
	switch root := traversal.RootName(); root {
	case "caller", "count", "each", "path", "self", "symbols", "terraform", "tofu":
		return Reference{}, false
	case "var", "local":
		return Reference{Symbol: addrs.Symbol{Kind: addrs.Kind(root + "."), Name: first}}, first != ""
	case "module":
		if hasKeyAt(traversal, 2) {
			second = attributeAt(traversal, 3)
		}
		return Reference{Symbol: addrs.Symbol{Kind: addrs.ModuleCall, Name: first}, Output: second, Keyed: hasKeyAt(traversal, 2)}, first != ""
	case "data", "ephemeral":
		return resource(addrs.Kind(root+"."), first, second, 3)
	case "resource":
		return resource(addrs.Managed, first, second, 3)
	default:
		return resource(addrs.Managed, root, first, 2)
	}
}

// BuiltInName returns the first two names of a traversal, such as path.module, or its only one.
func BuiltInName(traversal hcl.Traversal) string {
	return strings.TrimSuffix(traversal.RootName()+"."+attributeAt(traversal, 1), ".")
}

// instanceAttributes has all that can follow each and count. The engines take neither as a value of its own.
var instanceAttributes = map[string][]string{"count": {"index"}, "each": {"key", "value"}}

// isMalformed reports whether a traversal begins with each or count, and does not go on with one of their attributes.
func isMalformed(traversal hcl.Traversal) bool {
	attributes, limited := instanceAttributes[traversal.RootName()]
	return limited && !slices.Contains(attributes, attributeAt(traversal, 1))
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

package module

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// jsonItems returns the items that one property of a JSON body stands for.
func jsonItems(name string, nameAt hcl.Range, value hcl.Expression) []item {
	switch name {
	case "//":
		return nil
	case "dynamic":
		var items []item
		for _, block := range jsonPairs(value) {
			dynamic := item{name: jsonString(block.Key), at: block.Key.Range(), expr: block.Value, iterators: []string{jsonString(block.Key)}}
			for _, argument := range jsonPairs(block.Value) {
				if jsonString(argument.Key) == "iterator" {
					dynamic.iterators = append(dynamic.iterators, jsonString(argument.Value))
				}
			}
			items = append(items, dynamic)
		}
		return items
	}
	return []item{{name: name, at: hcl.RangeBetween(nameAt, value.Range()), nameAt: nameAt, expr: value}}
}

// jsonPairs returns the properties of an object, or of the objects in an array, which is how JSON repeats a block.
func jsonPairs(expr hcl.Expression) []hcl.KeyValuePair {
	pairs, _ := hcl.ExprMap(expr)
	elements, _ := hcl.ExprList(expr)
	for _, element := range elements {
		pairs = append(pairs, jsonPairs(element)...)
	}
	return pairs
}

// jsonString returns a JSON string as it stands, not read as a template. Any other value gives "".
func jsonString(expr hcl.Expression) string {
	if value, _ := expr.Value(nil); value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
		return value.AsString()
	}
	return ""
}

// jsonTraversals returns what the templates in a JSON value refer to. It reads every object as if it were
// a block, with comments and iterators, which can only lose a reference and never invents one.
func jsonTraversals(expr hcl.Expression, iterators []string) []hcl.Traversal {
	var traversals []hcl.Traversal
	if elements, diags := hcl.ExprList(expr); !diags.HasErrors() {
		for _, element := range elements {
			traversals = append(traversals, jsonTraversals(element, iterators)...)
		}
		return traversals
	}
	pairs, diags := hcl.ExprMap(expr)
	if diags.HasErrors() {
		return unbound(expr.Variables(), iterators)
	}
	for _, pair := range pairs {
		traversals = append(traversals, jsonTraversals(pair.Key, iterators)...)
		for _, nested := range jsonItems(jsonString(pair.Key), pair.Key.Range(), pair.Value) {
			traversals = append(traversals, jsonTraversals(nested.expr, append(nested.iterators, iterators...))...)
		}
	}
	return traversals
}

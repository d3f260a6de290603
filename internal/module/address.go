package module

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
)

// Block returns the block of a resource of any kind or of a module call, or nil.
func (c *Config) Block(symbol addrs.Symbol) *Block {
	if call := c.Calls[symbol.Name]; call != nil && symbol.IsCall() {
		return &call.Block
	}
	if resource := c.Resources[symbol]; resource != nil {
		return &resource.Block
	}
	return nil
}

// EveryInstance returns the step that stands for all instances of the block, which has the given name.
func (b *Block) EveryInstance(symbol addrs.Symbol) addrs.Step {
	key := addrs.Key{Counted: b.Arguments["count"] != nil}
	key.Keyed = !key.Counted && b.Arguments["for_each"] != nil
	return addrs.Step{Symbol: symbol, Key: key, Every: key != addrs.Key{}}
}

// Symbol returns the name by which expressions refer to the call.
func (c *Call) Symbol() addrs.Symbol { return addrs.Symbol{Kind: addrs.ModuleCall, Name: c.Name} }

// EveryInstance returns the address that stands for all instances of the module, from the root.
func (m *Module) EveryInstance() addrs.Address {
	if m.Parent == nil {
		return nil
	}
	return m.Parent.EveryInstance().Then(m.Call.EveryInstance(m.Call.Symbol()))
}

// Called returns the module that a step calls. It is nil for a resource, and for a module that is not installed.
func (m *Module) Called(step addrs.Step) *Module {
	if !step.IsCall() {
		return nil
	}
	return m.Child(step.Name)
}

// AddressIn returns the address that an expression such as aws_subnet.this[each.key].id begins with, and what follows
// it. keyOf gives the value of each key that is no literal. The address is nil for any other expression.
func AddressIn(expr hcl.Expression, keyOf func(hclsyntax.Expression) cty.Value) (addrs.Address, hcl.Traversal) {
	var stepsOf func(expr hclsyntax.Expression) hcl.Traversal
	stepsOf = func(expr hclsyntax.Expression) hcl.Traversal {
		switch expr := expr.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			return slices.Clip(expr.Traversal)
		case *hclsyntax.TemplateWrapExpr:
			return stepsOf(expr.Wrapped)
		case *hclsyntax.IndexExpr:
			if before := stepsOf(expr.Collection); before != nil {
				return append(before, hcl.TraverseIndex{Key: keyOf(expr.Key)})
			}
		case *hclsyntax.RelativeTraversalExpr:
			if before := stepsOf(expr.Source); before != nil {
				return append(before, expr.Traversal...)
			}
		}
		return nil
	}
	return addrs.CutTraversal(stepsOf(Syntax(Unquoted(expr))))
}

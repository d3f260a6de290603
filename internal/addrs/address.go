package moves

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Step is a module call or a resource in an address.
type Step struct {
	// Name reads module.network or aws_vpc.this.
	Name string
	Key  eval.Key
	// Every is set where the step stands for all instances. The key then has only its kind.
	Every bool
}

func everyInstanceOf(name string, block *module.Block) Step {
	key := eval.Key{Counted: block.Arguments["count"] != nil}
	key.Keyed = !key.Counted && block.Arguments["for_each"] != nil
	return Step{Name: name, Key: key, Every: key != eval.Key{}}
}

// IsCall reports whether the step is a module call.
func (s Step) IsCall() bool { return strings.HasPrefix(s.Name, "module.") }

// CallName returns the name of a module block, or "" for a resource.
func (s Step) CallName() string {
	if name, isCall := strings.CutPrefix(s.Name, "module."); isCall {
		return name
	}
	return ""
}

// In returns the resource or module block of this name in a module, or nil.
func (s Step) In(config *module.Config) *module.Block {
	if call := config.Calls[s.CallName()]; call != nil {
		return &call.Block
	}
	if resource := config.Resources[module.Symbol{Name: s.Name}]; resource != nil {
		return &resource.Block
	}
	return nil
}

// Keying returns the argument that gives the step its key: count, for_each, or "" for neither.
func (s Step) Keying() string {
	switch {
	case s.Key.Counted:
		return "count"
	case s.Key.Keyed:
		return "for_each"
	}
	return ""
}

// mayBe reports whether two steps of one name can stand for the same instance.
func (s Step) mayBe(other Step) bool {
	return s.Keying() == other.Keying() && (s.Key == other.Key || s.Every || other.Every)
}

// String writes the step as HCL reads it.
func (s Step) String() string {
	switch {
	case s.Every:
		return s.Name
	case s.Key.Keyed:
		return s.Name + "[" + string(hclwrite.TokensForValue(cty.StringVal(s.Key.Text)).Bytes()) + "]"
	}
	return s.Name + s.Key.String()
}

// An Address leads from a module to instances of a resource or a module call below it.
type Address []Step

// String writes the address as HCL reads it.
func (a Address) String() string { return a.join(Step.String) }

// Block returns the address without instance keys.
func (a Address) Block() string { return a.join(func(s Step) string { return s.Name }) }

func (a Address) join(text func(Step) string) string {
	parts := make([]string, len(a))
	for i, step := range a {
		parts[i] = text(step)
	}
	return strings.Join(parts, ".")
}

// Last returns the resource or the call that the address leads to.
func (a Address) Last() Step { return a[len(a)-1] }

// Type returns the type of the resource.
func (a Address) Type() string {
	typeName, _, _ := strings.Cut(a.Last().Name, ".")
	return typeName
}

// Then returns a longer address.
func (a Address) Then(steps ...Step) Address { return slices.Concat(a, steps) }

func (a Address) hasKey(key eval.Key) bool {
	return slices.ContainsFunc(a, func(step Step) bool { return step.Key == key })
}

// sharedSteps returns how many steps two addresses begin with alike.
func (a Address) sharedSteps(other Address) int {
	n := 0
	for n < min(len(a), len(other)) && a[n] == other[n] {
		n++
	}
	return n
}

// withoutKey returns the address with no key in its last step.
func (a Address) withoutKey() Address { return a[:len(a)-1].Then(Step{Name: a.Last().Name}) }

// OfModule returns all instances of a module, from the root.
func OfModule(mod *module.Module) Address {
	if mod.Parent == nil {
		return nil
	}
	return OfModule(mod.Parent).Then(everyInstanceOf("module."+mod.Call.Name, &mod.Call.Block))
}

// OfScope returns one instance of a module, from the root.
func OfScope(scope *eval.Scope) Address {
	if scope.Parent == nil {
		return nil
	}
	return OfScope(scope.Parent).Then(Step{Name: "module." + scope.Module.Call.Name, Key: scope.Call.Key})
}

// OfAttribute returns the instance of a managed resource that has an attribute.
func OfAttribute(attribute eval.Attribute) Address {
	return OfScope(attribute.Instance.Scope).Then(Step{Name: attribute.Symbol.String(), Key: attribute.Instance.Key})
}

// Parse reads the address of a managed resource as a plan has it. It returns nil for any other text.
func Parse(text string) Address {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return addressOf(traversal)
}

// addressIn returns the address that an argument of a moved or removed block names, or nil if the engines refuse it.
func addressIn(argument *module.Argument) Address {
	if argument == nil {
		return nil
	}
	traversal, _ := hcl.AbsTraversalForExpr(argument.Expr)
	return addressOf(traversal)
}

func addressOf(traversal hcl.Traversal) Address {
	var found Address
	// Each step has two names, of which this is the first.
	var first string
	for _, part := range traversal {
		switch part := part.(type) {
		case hcl.TraverseRoot:
			first = part.Name
		case hcl.TraverseAttr:
			if first == "" || first == "resource" {
				first = part.Name
			} else {
				found, first = append(found, Step{Name: first + "." + part.Name}), ""
			}
		case hcl.TraverseIndex:
			if len(found) == 0 {
				return nil
			}
			found[len(found)-1].Key = KeyOf(part.Key)
		}
	}
	return found
}

// KeyOf returns the key that an index in an address stands for.
func KeyOf(index cty.Value) eval.Key {
	switch index.Type() {
	case cty.String:
		return eval.NameKey(index.AsString())
	case cty.Number:
		position, _ := index.AsBigFloat().Int64()
		return eval.IndexKey(int(position))
	}
	return eval.Key{}
}

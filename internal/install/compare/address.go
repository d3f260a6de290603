package compare

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A keying is the argument that gives a block's instances their keys. It is empty for a block with a single instance.
type keying string

const (
	byCount   keying = "count"
	byForEach keying = "for_each"
)

func keyingOf(block *module.Block) keying {
	for _, by := range []keying{byCount, byForEach} {
		if block.Arguments[string(by)] != nil {
			return by
		}
	}
	return ""
}

// A step is a module call or a resource in an address.
type step struct {
	// name reads module.network or aws_vpc.this.
	name   string
	keying keying
	// key is that of one instance, as HCL writes it. It is empty where the step stands for all instances.
	key string
}

func (s step) isCall() bool { return strings.HasPrefix(s.name, "module.") }

// mayBe reports whether two steps of one name can stand for the same instance.
func (s step) mayBe(other step) bool {
	return s.keying == other.keying && (s.key == other.key || s.key == "" || other.key == "")
}

// An address leads from a module to instances of a resource or a module call below it.
type address []step

// String leaves out the instance keys.
func (a address) String() string {
	names := make([]string, len(a))
	for i, step := range a {
		names[i] = step.name
	}
	return strings.Join(names, ".")
}

func (a address) last() step { return a[len(a)-1] }

func (a address) then(steps ...step) address { return slices.Concat(a, steps) }

// addressOf returns all instances of a module, from the root.
func addressOf(mod *module.Module) address {
	if mod.Parent == nil {
		return nil
	}
	return addressOf(mod.Parent).then(step{name: "module." + mod.Call.Name, keying: keyingOf(&mod.Call.Block)})
}

// addressIn returns the address that an argument of a moved or removed block names. It is empty if the engines refuse it.
func addressIn(argument *module.Argument) address {
	if argument == nil {
		return nil
	}
	traversal, _ := hcl.AbsTraversalForExpr(argument.Expr)
	var found address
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
				found, first = append(found, step{name: first + "." + part.Name}), ""
			}
		case hcl.TraverseIndex:
			if len(found) == 0 {
				return nil
			}
			keyed := &found[len(found)-1]
			if keyed.keying, keyed.key = byCount, spell(part.Key); part.Key.Type() == cty.String {
				keyed.keying = byForEach
			}
		}
	}
	return found
}

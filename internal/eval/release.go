package eval

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A Behavior is a set of ways in which newer releases evaluate what older ones refuse. Guard evaluates as the newest
// do, but for those in Options.Lacks.
type Behavior uint8

const (
	// ShortCircuit drops the errors of one side of && or || where the other side decides.
	ShortCircuit Behavior = 1 << iota
	// NegativeElement lets element(list, -1) count from the end.
	NegativeElement
	// NullInContains lets contains look for null.
	NullInContains
	// WideSubnets lets cidrsubnets add more than 32 bits to an IPv6 prefix.
	WideSubnets
	// NullsInMerge lets merge take nothing but nulls of one object type.
	NullsInMerge
)

// failLacking records a failure that only a release without the behavior has.
func (f frame) failLacking(lacked Behavior, at hcl.Range, operands ...*Value) *Value {
	value := f.fail(Invalid, at, "This release refuses the expression", operands...)
	f.failures[len(f.failures)-1].Needs = lacked
	return value
}

// needs returns the behavior without which a call of a built-in function fails, or zero.
func (c call) needs() Behavior {
	isBeyond := func(limit int64, side int) func(*Value) bool {
		return func(arg *Value) bool {
			number, err := safehcl.Convert(arg.plain(), cty.Number)
			return err == nil && number.IsKnown() && !number.IsNull() && number.AsBigFloat().Cmp(big.NewFloat(float64(limit))) == side
		}
	}
	switch {
	case c.name == "merge" && len(c.args) > 0:
		ty := c.args[0].Type()
		isOther := func(arg *Value) bool { return !arg.IsNull() || !arg.Type().Equals(ty) }
		if ty.IsObjectType() && len(ty.AttributeTypes()) > 0 && !slices.ContainsFunc(c.args, isOther) {
			return NullsInMerge
		}
	case len(c.args) < 2:
	case c.name == "contains" && len(c.args) == 2 && c.args[1].IsNull():
		return NullInContains
	case c.name == "element" && c.args[1].Type().IsPrimitiveType() && isBeyond(0, -1)(c.args[1]):
		return NegativeElement
	case c.name == "cidrsubnets":
		prefix, _ := textOf(c.args[0].Value)
		if strings.Contains(prefix, ":") && slices.ContainsFunc(c.args[1:], isBeyond(32, 1)) {
			return WideSubnets
		}
	}
	return 0
}

// onRelease calls a built-in function as the release in question does.
func (c call) onRelease() *Value {
	needed := c.needs()
	var result *Value
	switch {
	case needed == 0:
		return c.pure()
	case c.scope.options.Lacks&needed != 0:
		return c.failLacking(needed, c.at, c.args...)
	case needed == NegativeElement, needed == NullsInMerge:
		result = c.pure()
	case needed == NullInContains:
		// Package builtin has the function of OpenTofu 1.11, which refuses this.
		result = c.onPlainArguments(c.name, stdlib.ContainsFunc)
	case c.scope.engine() == module.Terraform:
		return c.pure()
	default:
		return c.undecided("only OpenTofu 1.13 and later call with more than 32 bits")
	}
	if c.isCatching {
		// An older release takes the fallback, and goes on with another value.
		return result.Assuming(OnRelease)
	}
	return result
}

// unknownFunction is the failure of a call of a function that no release in guard's tables has. Unless the name is a
// slip, a newer release may have it.
func (c call) unknownFunction() *Value {
	names := slices.AppendSeq(builtin.Names(), maps.Keys(impure))
	remedy, isCertain := cmp.Or(diag.DidYouMean(c.name, names), "Correct the name."), diag.IsSlip(c.name, names)
	if replacement := map[string]string{"list": "tolist([a, b]).", "map": "tomap({ key = value })."}[c.name]; replacement != "" {
		remedy, isCertain = "It was removed in Terraform 0.15. Use "+replacement, true
	}
	return c.fail(Invalid, c.at, fmt.Sprintf("There is no function named %q\n%s", c.name, remedy), unlessNewer(isCertain))
}

// unlessNewer returns an operand for a failure, which makes it rest on the release unless it is certain.
func unlessNewer(isCertain bool) *Value {
	if isCertain {
		return computed(cty.True)
	}
	return &Value{Value: cty.True, basis: OnRelease}
}

// mayBeNewerName reports whether a reference to an undeclared resource may be one to something that a newer release
// has built in, as caller.id was before Terraform 1.16. The type of a resource has an underscore, and the attributes
// key and value are those of an iterator.
func mayBeNewerName(symbol addrs.Symbol) bool {
	root, name, _ := strings.Cut(symbol.Name, ".")
	roots := []string{"count", "data", "each", "local", "module", "output", "path", "self", "terraform", "var", "variable"}
	return symbol.Kind == addrs.Managed && !strings.Contains(root, "_") && name != "key" && name != "value" &&
		!diag.IsSlip(root, roots)
}

// isFromLibrary reports whether a name such as symbols.lib.size or symbols::lib::size is from a library of OpenTofu
// that the module declares. Guard does not read those.
func (s *Scope) isFromLibrary(name, separator string) bool {
	return slices.ContainsFunc(s.Module.Config.OtherBlocks("symbols"), func(library *module.Nested) bool {
		return strings.HasPrefix(name+separator, "symbols"+separator+library.Labels[0]+separator)
	})
}

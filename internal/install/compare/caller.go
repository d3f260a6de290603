package compare

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A caller is the module block that calls the new version. A value that is not static may be affected by anything.
type caller struct {
	called *module.Module
	// instances has one that stands for any where they are not known, or there are none.
	instances []*eval.Instance
	reads     func() outputReads
	// earlier is the block in the old version, if the upgrade changes the block too. It is nil otherwise.
	earlier *caller
}

func newCaller(called *module.Module, root *eval.Scope) *caller {
	expansion := root.Of(called.Parent).Instances(&called.Call.Block)
	c := &caller{called: called, instances: expansion.Instances}
	c.reads = sync.OnceValue(func() outputReads { return readsOf(called) })
	if len(c.instances) == 0 {
		c.instances = []*eval.Instance{expansion.Any()}
	}
	return c
}

// place returns where to report a change. Only the user's own files are of use, so a block inside a package gives
// way to the user's block that leads to it.
func (c *caller) place(used hcl.Range) hcl.Range {
	own := c.called
	for own.Parent.InPackage() {
		own, used = own.Parent, hcl.Range{}
	}
	return cmp.Or(used, own.Call.Range)
}

// A given is what the caller passes at one place.
type given struct {
	value cty.Value
	// expr is the expression of the value, or else of the nearest value around it that is written in the block.
	expr  hclsyntax.Expression
	exact bool
}

// givens returns all that the caller passes for an input, null included.
func (c *caller) givens(at input) []given {
	var found []given
	for _, name := range at.names {
		if argument := c.called.Call.Inputs[name]; argument != nil && found == nil {
			for _, instance := range c.instances {
				value, _ := instance.Argument(argument).UnmarkDeep()
				found = append(found, given{value, module.Syntax(argument.Expr), true})
			}
		}
	}
	for _, step := range at.steps {
		found = partsOf(found, step)
	}
	return found
}

func partsOf(wholes []given, step string) []given {
	var parts []given
	for _, whole := range wholes {
		parts = append(parts, whole.parts(step)...)
	}
	return parts
}

// lacks reports whether the value may be an object without the attribute.
func (g given) lacks(attribute string) bool {
	return !g.value.IsKnown() || !g.value.IsNull() && len(g.parts(attribute)) == 0
}

func (g given) parts(step string) []given {
	if !g.value.IsKnown() {
		return []given{g}
	}
	if g.value.IsNull() || !g.value.CanIterateElements() {
		return nil
	}
	var parts []given
	index := 0
	for key, value := range g.value.Elements() {
		if step == everyElement || step == textOf(key) || step == strconv.Itoa(index) {
			written := g.writtenPart(textOf(key), index)
			parts = append(parts, given{value, cmp.Or(written, g.expr), written != nil})
		}
		index++
	}
	return parts
}

func (g given) writtenPart(key string, index int) hclsyntax.Expression {
	switch written := g.expr.(type) {
	case *hclsyntax.TupleConsExpr:
		if g.exact && index < len(written.Exprs) {
			return written.Exprs[index]
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range written.Items {
			if name, _ := item.KeyExpr.Value(nil); g.exact && textOf(name) == key {
				return item.ValueExpr
			}
		}
	}
	return nil
}

// sets returns where the caller gives an input a value.
func (c *caller) sets(at input) (hcl.Range, bool) {
	if found := c.givens(at); len(found) > 0 {
		return found[0].expr.Range(), true
	}
	return hcl.Range{}, false
}

// mayMisfit returns where the caller gives an input a value that a type may refuse, or take only a part of.
func (c *caller) mayMisfit(at input, ty cty.Type) (hcl.Range, bool) {
	for _, found := range c.givens(at) {
		if converted, err := safehcl.Convert(found.value, ty); err != nil || !isWhole(found.value, converted) {
			return found.expr.Range(), true
		}
	}
	return hcl.Range{}, false
}

// isWhole reports whether a conversion is certain to have kept each part of a value, in its place.
func isWhole(value, converted cty.Value) bool {
	switch {
	case !value.IsKnown() || !converted.IsKnown():
		return value.Type().Equals(converted.Type())
	case value.IsNull():
		return true
	case !value.CanIterateElements():
		was, _ := eval.Text(value)
		is, _ := eval.Text(converted)
		return was == is
	case value.Type().IsObjectType() || value.Type().IsMapType():
		kept := converted.AsValueMap()
		for name, part := range value.AsValueMap() {
			if counterpart, isKept := kept[name]; !part.IsNull() && (!isKept || !isWhole(part, counterpart)) {
				return false
			}
		}
		return true
	}
	return slices.EqualFunc(value.AsValueSlice(), converted.AsValueSlice(), isWhole)
}

// omits returns where the caller leaves an input out.
func (c *caller) omits(at input) (hcl.Range, bool) {
	last := len(at.steps) - 1
	if last < 0 {
		return hcl.Range{}, len(c.givens(at)) == 0
	}
	for _, object := range c.givens(input{at.names, at.steps[:last]}) {
		if object.lacks(at.steps[last]) {
			return object.expr.Range(), true
		}
	}
	return hcl.Range{}, false
}

// passedBefore reports whether the old version of the block always passed a value itself.
func (c *caller) passedBefore(at input, value cty.Value) bool {
	if c.earlier == nil {
		return false
	}
	_, omitted := c.earlier.omits(at)
	found := c.earlier.givens(at)
	differs := func(g given) bool { return !isPrintable(g.value) || spell(g.value) != spell(value) }
	return !omitted && len(found) > 0 && !slices.ContainsFunc(found, differs)
}

// takesDefault returns where the caller leaves an input out, or passes a null that gives way to the default.
func (c *caller) takesDefault(at input) (hcl.Range, bool) {
	variable := c.called.Config.Variables[at.names[0]]
	found := c.givens(at)
	null := slices.IndexFunc(found, func(g given) bool { return g.value.IsNull() })
	if null >= 0 && (len(at.steps) > 0 || !variable.Nullable) {
		return found[null].expr.Range(), true
	}
	// The variable's own default can be an object that takes the defaults of its attributes.
	if _, unset := c.omits(input{names: at.names}); unset && len(at.steps) > 0 {
		around := []given{{value: defaultOf(variable)}}
		for _, step := range at.steps[:len(at.steps)-1] {
			around = partsOf(around, step)
		}
		lacksIt := func(object given) bool { return object.lacks(at.steps[len(at.steps)-1]) }
		return hcl.Range{}, slices.ContainsFunc(around, lacksIt)
	}
	return c.omits(at)
}

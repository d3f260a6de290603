package inputs

import (
	"math/big"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A frame is the context of an expression. It is passed by value, so a change lasts for one subexpression.
type frame struct {
	*scope
	origin

	bound *binding
	// splatItem is the element that the innermost splat expression is at.
	splatItem *value
	// repeats is how often the for expressions around this one evaluate it. Zero means once.
	repeats int
	// inTry is set where the engine would catch an error.
	inTry bool
	// inBranch is set in a result of a conditional, which the engine may never take.
	inBranch bool
	// inAssertion is set in a test's assert block, which may well ask for what cannot be there.
	inAssertion bool
}

// A binding is a name such as each, or the iterator of a for expression or a dynamic block.
type binding struct {
	name  string
	value *value
	outer *binding
	// repeated is set for each. It is the block with the for_each.
	repeated *module.Block
}

func (f frame) bind(name string, v *value) frame {
	f.bound = &binding{name: name, value: v, outer: f.bound}
	return f
}

// bindIterator binds a name to the key and the value of any element of a collection.
func (f frame) bindIterator(name string, collection *value) frame {
	element := joined(collection.iterate())
	return f.bind(name, &value{kind: mapping, fields: map[string]field{
		"key": {value: element.key}, "value": {value: element.value},
	}})
}

// evaluate returns what an expression can contain, and records the keys that it reads.
func (f frame) evaluate(expr hclsyntax.Expression) *value {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return literal(expr.Val)
	case *hclsyntax.ParenthesesExpr:
		return f.evaluate(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return f.evaluate(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		if expr.IsStringLiteral() {
			return f.evaluate(expr.Parts[0])
		}
		return f.use(expr.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		return f.use(expr.Tuple)
	case *hclsyntax.UnaryOpExpr:
		return f.use(expr.Val)
	case *hclsyntax.BinaryOpExpr:
		return f.operation(expr)
	case *hclsyntax.ConditionalExpr:
		f.use(expr.Condition)
		f.inBranch = true
		return anyOf(f.evaluate(expr.TrueResult), f.evaluate(expr.FalseResult))
	case *hclsyntax.ObjectConsExpr:
		return f.object(expr)
	case *hclsyntax.TupleConsExpr:
		return &value{kind: sequence, elements: lists.Map(expr.Exprs, f.evaluate)}
	case *hclsyntax.ScopeTraversalExpr:
		return f.reference(expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return f.traverse(f.evaluate(expr.Source), expr.Traversal)
	case *hclsyntax.IndexExpr:
		return f.evaluate(expr.Collection).index(f.evaluate(expr.Key))
	case *hclsyntax.SplatExpr:
		return f.splat(expr)
	case *hclsyntax.AnonSymbolExpr:
		return f.splatItem
	case *hclsyntax.ForExpr:
		return f.loop(expr)
	case *hclsyntax.FunctionCallExpr:
		return f.call(expr)
	default:
		for _, traversal := range expr.Variables() {
			f.reference(traversal).use()
		}
		return unknown
	}
}

// use evaluates expressions whose results the tracer does not follow any further.
func (f frame) use(exprs ...hclsyntax.Expression) *value {
	for _, expr := range exprs {
		f.evaluate(expr).use()
	}
	return unknown
}

func literal(v cty.Value) *value {
	switch {
	case !v.IsKnown():
	case v.IsNull():
		return null
	case v.Type() == cty.String:
		return constantOf(v.AsString())
	case v.Type() == cty.Number:
		if whole, accuracy := v.AsBigFloat().Int64(); accuracy == big.Exact {
			return constantOf(strconv.FormatInt(whole, 10))
		}
	}
	return unknown
}

func (f frame) operation(expr *hclsyntax.BinaryOpExpr) *value {
	// To ask whether a value is null or empty is no use of its attributes.
	if isNullOrEmpty(expr.LHS) || isNullOrEmpty(expr.RHS) {
		f.evaluate(expr.LHS)
		f.evaluate(expr.RHS)
		return unknown
	}
	return f.use(expr.LHS, expr.RHS)
}

func isNullOrEmpty(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		return len(expr.Items) == 0
	case *hclsyntax.TupleConsExpr:
		return len(expr.Exprs) == 0
	default:
		return module.IsNull(expr)
	}
}

func (f frame) object(expr *hclsyntax.ObjectConsExpr) *value {
	object := newMapping()
	var unnamed []*value
	for _, item := range expr.Items {
		name, element := f.keyOf(item), f.evaluate(item.ValueExpr)
		if name.kind != constant {
			unnamed = append(unnamed, element)
			continue
		}
		added := field{value: element}
		// A computed name comes from a value, which no message may print.
		if _, isWritten := writtenName(item); isWritten {
			written := f.keyAt(name.text, item.KeyExpr.Range(), f.origin, object)
			written.isNull = module.IsNull(item.ValueExpr)
			added.keys = []*key{&written.key}
		}
		object.fields[name.text] = added
	}
	if len(unnamed) > 0 {
		object.rest = anyOf(unnamed...)
	}
	return object
}

func (f frame) keyOf(item hclsyntax.ObjectConsItem) *value {
	if name, isWritten := writtenName(item); isWritten {
		return constantOf(name)
	}
	return f.evaluate(item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr).Wrapped)
}

// writtenName returns an item's key, if that is a bare word or a plain string.
func writtenName(item hclsyntax.ObjectConsItem) (name string, isWritten bool) {
	if keyword := hcl.ExprAsKeyword(item.KeyExpr); keyword != "" {
		return cty.NormalizeString(keyword), true
	}
	expr := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr).Wrapped
	if quoted, is := expr.(*hclsyntax.TemplateExpr); is && quoted.IsStringLiteral() {
		expr = quoted.Parts[0]
	}
	if plain, is := expr.(*hclsyntax.LiteralValueExpr); is {
		text := literal(plain.Val)
		return text.text, text.kind == constant
	}
	return "", false
}

func (f frame) reference(traversal hcl.Traversal) *value {
	for b := f.bound; b != nil; b = b.outer {
		if b.name == traversal.RootName() {
			return f.traverse(b.value, traversal[1:])
		}
	}
	switch reference, refers := module.ParseReference(traversal); {
	case !refers:
	case reference.Kind == addrs.InputValue:
		if f.module != nil {
			f.readVariables[f.module.Config.Variables[reference.Name]] = true
		}
		return f.traverse(anyOf(f.variables[reference.Name]), traversal[2:])
	case reference.Kind == addrs.LocalValue:
		return f.traverse(f.local(reference.Name), traversal[2:])
	case reference.Kind == addrs.ModuleCall:
		f.readOutputs[output{reference.Name, reference.Output}] = true
	}
	return unknown
}

func (f frame) traverse(v *value, steps hcl.Traversal) *value {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			name := cty.NormalizeString(step.Name)
			if f.inTry {
				f.noteAttempt(v, name, step.SrcRange)
			}
			v = v.get(name)
		case hcl.TraverseIndex:
			index := literal(step.Key)
			if f.inTry && index.kind == constant && step.Key.Type() == cty.String {
				f.noteAttempt(v, index.text, step.SrcRange)
			}
			v = v.index(index)
		}
	}
	return v
}

func (f frame) splat(expr *hclsyntax.SplatExpr) *value {
	var items []*value
	for _, option := range f.evaluate(expr.Source).alternatives() {
		if option.kind == sequence || option.kind == set {
			items = append(items, option.parts()...)
		} else {
			// A splat makes a list of anything else.
			items = append(items, option)
		}
	}
	f.splatItem = anyOf(items...)
	return listOf(f.evaluate(expr.Each))
}

func (f frame) loop(expr *hclsyntax.ForExpr) *value {
	collection := f.evaluate(expr.CollExpr)
	entries := collection.iterate()
	if max(f.repeats, 1)*len(entries) > maxPositions {
		entries = []entry{joined(entries)}
	}
	f.repeats = max(f.repeats, 1) * len(entries)

	object := newMapping()
	var unnamed []*value
	for _, e := range entries {
		inner := f.bind(expr.KeyVar, e.key).bind(expr.ValVar, e.value)
		if expr.CondExpr != nil {
			inner.use(expr.CondExpr)
		}
		name, element := unknown, inner.evaluate(expr.ValExpr)
		if expr.KeyExpr != nil {
			name = inner.evaluate(expr.KeyExpr)
		}
		if expr.Group {
			element = listOf(element)
		}
		if name.kind == constant {
			element = anyOf(object.fields[name.text].value, element)
			object.fields[name.text] = field{value: element, maybe: expr.CondExpr != nil}
		} else {
			unnamed = append(unnamed, element)
		}
	}

	keepsPositions := expr.CondExpr == nil && collection.hasPositions() && len(collection.elements) == len(unnamed)
	switch {
	case expr.KeyExpr == nil && keepsPositions:
		return &value{kind: sequence, elements: unnamed}
	case expr.KeyExpr == nil:
		return listOf(unnamed...)
	case len(unnamed) > 0:
		object.rest = anyOf(unnamed...)
	}
	return object
}

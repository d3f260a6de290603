package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// A loop is a for expression while it runs.
type loop struct {
	*hclsyntax.ForExpr

	elements []*Value
	groups   map[string][]*Value
	keys     map[string]*Value
	// guards are the collection, the conditions and the keys. undecided are those of them that are unknown.
	guards, undecided []*Value
	marks             []cty.ValueMarks
	// size is the number of parts in the elements so far.
	size int
}

func (f frame) loop(expr *hclsyntax.ForExpr) *Value {
	collection := f.evaluate(expr.CollExpr)
	switch {
	case collection.IsNull():
		return f.fail(Invalid, expr.CollExpr.Range(), "Iteration over null value\nA for expression needs a collection.",
			collection.shape())
	case collection.Type().IsPrimitiveType():
		return f.fail(Invalid, expr.CollExpr.Range(), "Iteration over non-iterable value\n"+
			"A for expression needs a collection, and is given "+diag.Kind(collection.Type())+".", collection)
	case !collection.IsKnown():
		return f.operation(cty.DynamicVal.WithSameMarks(collection.Value), collection)
	}

	f.inSecret = f.hides(collection)
	l := &loop{ForExpr: expr, groups: map[string][]*Value{}, keys: map[string]*Value{}}
	l.decidedBy(collection.shape(), collection.Marks())
	for at, element := range collection.slots() {
		if !f.spend(1) || !f.fits(l.size) {
			return stopped()
		}
		inside := f.bind(expr.ValVar, element)
		if expr.KeyVar != "" {
			inside = inside.bind(expr.KeyVar, collection.keyOf(at, element))
		}
		before := len(f.failures)
		l.add(inside)
		if len(f.failures) > before {
			guardedBy(collection.keyOf(at, element), f.failures[before:])
		}
	}
	return f.built(l.result(f))
}

func (l *loop) decidedBy(guard *Value, marks cty.ValueMarks) {
	l.guards = append(l.guards, guard)
	if len(marks) > 0 {
		l.marks = append(l.marks, marks)
	}
}

// isKnown records a condition or a key, and reports whether the loop can go on with it.
func (l *loop) isKnown(guard *Value) bool {
	l.decidedBy(guard, guard.Marks())
	if !guard.IsKnown() {
		l.undecided = append(l.undecided, guard)
	}
	return guard.IsKnown()
}

// add runs the loop for the element that the frame has bound.
func (l *loop) add(f frame) {
	var condition *Value
	if l.CondExpr != nil {
		condition = f.filter(l.CondExpr)
		if !l.isKnown(condition) || condition.plain().False() {
			return
		}
	}
	before := len(f.failures)
	defer func() { guardedBy(condition, f.failures[before:]) }()

	if l.KeyExpr == nil {
		value := f.evaluate(l.ValExpr)
		l.elements, l.size = append(l.elements, value), l.size+value.measure()
		return
	}
	key := f.key(f.evaluate(l.KeyExpr), l.KeyExpr.Range())
	if !l.isKnown(key) {
		return
	}
	name, _ := textOf(key.Value)
	value := f.evaluate(l.ValExpr)
	if earlier := l.keys[name]; earlier != nil && !l.Group {
		f.fail(Invalid, l.KeyExpr.Range(), "Duplicate object key\nTwo items of this for expression have the same key. "+
			"Make the keys differ, or put ... after the value to group the items.", key, earlier)
		return
	}
	l.keys[name], l.groups[name] = key, append(l.groups[name], value)
	l.size += value.measure()
}

// filter returns the value of an if clause, as a bool.
func (f frame) filter(expr hclsyntax.Expression) *Value {
	condition := f.evaluate(expr)
	truth, err := convert.Convert(condition.Value, cty.Bool)
	if err != nil || condition.IsNull() {
		return f.fail(Invalid, expr.Range(), "Invalid 'for' condition\nAn if clause must be true or false, and not null.",
			condition.shape())
	}
	return condition.as(truth)
}

func (l *loop) result(f frame) *Value {
	if len(l.undecided) > 0 {
		return f.operation(cty.DynamicVal.WithMarks(l.marks...), l.undecided...)
	}
	result := tupleOf(l.elements)
	if l.KeyExpr != nil {
		attributes := make(map[string]*Value, len(l.groups))
		for name, group := range l.groups {
			if attributes[name] = group[0]; l.Group {
				attributes[name] = tupleOf(group)
			}
		}
		result = objectOf(attributes)
	}
	result.Value, result.guards = result.WithMarks(l.marks...), []*Value{computed(cty.True, l.guards...)}
	return result
}

func (f frame) splat(expr *hclsyntax.SplatExpr) *Value {
	source := f.evaluate(expr.Source)
	ty := source.Type()
	isSequence := isOrdered(ty) || ty.IsSetType()
	items := source.Elements()
	switch {
	case source.IsNull() && isSequence:
		return f.fail(Invalid, expr.Source.Range(), "Splat of null value\nA list or a set that is null has no elements.",
			source.shape())
	case source.IsNull():
		return computed(cty.EmptyTupleVal.WithSameMarks(source.Value), source)
	case !isSequence && (source.IsKnown() || source.isUnknownResource() || ty != cty.DynamicPseudoType && source.plain().Range().DefinitelyNotNull()):
		items = []*Value{source.as(source.plain())}
	case !source.IsKnown():
		return f.operation(typeOfSplat(expr, source.Value), source)
	}

	f.inSecret = f.hides(source)
	results := make([]*Value, len(items))
	for i, item := range items {
		f.item = item
		results[i] = f.evaluate(expr.Each)
	}
	result := tupleOf(results)
	if values := result.AsValueSlice(); (ty.IsListType() || ty.IsSetType()) && len(values) == 0 {
		result.Value = typeOfSplat(expr, source.plain())
		if !result.IsKnown() {
			result.Value = cty.ListValEmpty(cty.DynamicPseudoType)
		}
	} else if (ty.IsListType() || ty.IsSetType()) && cty.CanListVal(values) {
		result.Value = cty.ListVal(values)
	}
	result.Value, result.guards = result.WithSameMarks(source.Value), []*Value{source.shape()}
	return f.built(result)
}

// typeOfSplat has HCL work out a splat that has no elements to go by: the source is unknown or empty.
func typeOfSplat(expr *hclsyntax.SplatExpr, source cty.Value) cty.Value {
	alone := *expr
	alone.Source = literal(source)
	value, diags := alone.Value(&hcl.EvalContext{})
	if diags.HasErrors() {
		return cty.DynamicVal.WithSameMarks(source)
	}
	return value
}

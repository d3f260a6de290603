package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A run is the evaluation of one whole expression.
//
// HCL's own evaluator can neither be stopped nor say where a part of its result came from. So this one walks the
// syntax itself, and hands each single operation to HCL, with the operands worked out.
type run struct {
	scope    *Scope
	instance *Instance
	// failures are those that nothing has caught yet.
	failures []*Failure
	// misplaced are references to each and count where there are none, which try does not catch.
	misplaced []*Failure
	// risks counts the operations that had an unknown operand, and so may fail once that is known.
	risks     int
	spent     int
	exhausted bool
}

// A frame is the context of a subexpression. It is passed by value, so a change lasts for that subexpression.
type frame struct {
	*run

	bound *binding
	// item is the element that the innermost splat expression is at.
	item *Value
	// closed is set where nothing of the module can be referred to: in a literal, and in a template.
	closed bool
	// templates is the number of templates that are being rendered, one inside the other.
	templates int
	// inSecret is set where names stand for the parts of a marked value. As in HCL, those lack the marks of the whole.
	inSecret bool
	// isCatching is set inside try and can.
	isCatching bool
}

// hides reports whether a value may be a secret, so that no message may show a key of it, or take it for a file's name.
func (f frame) hides(value *Value) bool { return f.inSecret || value.IsMarked() }

// A binding is the iterator of a for expression, or a variable of a template.
type binding struct {
	name  string
	value *Value
	outer *binding
}

func (f frame) bind(name string, value *Value) frame {
	f.bound = &binding{name: name, value: value, outer: f.bound}
	return f
}

// boundTo returns the value of an iterator, or of a name of the instance such as each. It is nil for any other name.
func (f frame) boundTo(name string) *Value {
	for b := f.bound; b != nil; b = b.outer {
		if b.name == name {
			return b.value
		}
	}
	if f.closed {
		return nil
	}
	return f.instance.names[name]
}

// Argument evaluates an argument of the instance's block, once. An argument that is nil gives null.
func (i *Instance) Argument(argument *module.Argument) Result {
	if argument == nil {
		return Result{Value: computed(cty.NullVal(cty.DynamicPseudoType))}
	}
	if result, done := i.results[argument]; done {
		if result.Value == nil {
			result.Value = inCycle(argument.Name)
			i.results[argument] = result
		}
		return result
	}
	if i.results == nil {
		i.results = map[*module.Argument]Result{}
	}
	// A cycle that leads back here finds this placeholder, and ends.
	i.results[argument] = Result{}
	result := i.Evaluate(argument.Expr)
	if invalid := i.Scope.InvalidReferences(argument); len(invalid) > 0 {
		result.Failures = invalid
		// An undeclared name has made the value unknown already, with a cause that names it.
		if invalid[0].Kind != Undeclared {
			result.Value = invalid[0].value()
		}
	}
	i.results[argument] = result
	return result
}

// Evaluate evaluates any expression in the instance. Unlike Argument, it has no failure for an undeclared name.
func (i *Instance) Evaluate(expr hcl.Expression) Result {
	return i.run(expr.Range(), func(f frame) *Value { return f.evaluate(module.Syntax(expr)) })
}

// run gives some work the budget of one expression, and collects its failures.
func (i *Instance) run(at hcl.Range, work func(frame) *Value) (result Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = i.Scope.survive(cause, at)
		}
	}()
	if value := i.unaffordable; value != nil {
		return Result{Value: value, Failures: []*Failure{newFailure(Possible, at, "", value)}}
	}
	r := &run{scope: i.Scope, instance: i}
	value := work(frame{run: r})
	if r.exhausted {
		value = pastLimit(at)
		return Result{Value: value, Failures: []*Failure{newFailure(Possible, at, "", value)}}
	}
	if len(r.misplaced) > 0 {
		return Result{Value: r.misplaced[0].value(), Failures: r.misplaced}
	}
	failures := decisive(r.failures)
	if failed(failures) {
		value = failures[0].value()
	}
	return Result{Value: value, Failures: guardedBy(i.existence, failures)}
}

// attempt evaluates an expression, and leaves it to the caller whether its failures count.
func (f frame) attempt(expr hclsyntax.Expression) (*Value, []*Failure) {
	outer := f.failures
	f.failures = nil
	value := f.evaluate(expr)
	failures := decisive(f.failures)
	f.failures = outer
	return value, failures
}

func (r *run) keep(failures []*Failure) { r.failures = append(r.failures, failures...) }

// stopped is the value of all that is left of an expression once its budget is spent. It never leaves the run.
func stopped() *Value { return &Value{Value: cty.DynamicVal, size: 1} }

func (f frame) evaluate(expr hclsyntax.Expression) *Value {
	before := len(f.failures)
	result := f.resultOf(expr)
	if last := len(f.failures) - 1; last >= before && f.failures[last].expr == nil && f.templates == 0 {
		f.failures[last].expr = expr
	}
	return f.withMaking(expr, result)
}

func (f frame) resultOf(expr hclsyntax.Expression) *Value {
	if !f.spend(1) {
		return stopped()
	}
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return f.writtenAt(&expr.SrcRange, &Value{Value: expr.Val}, true)
	case *hclsyntax.ParenthesesExpr:
		return f.evaluate(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return f.evaluate(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		return f.text(expr)
	case *hclsyntax.TemplateJoinExpr:
		return f.joinedText(expr)
	case *hclsyntax.TupleConsExpr:
		elements := f.evaluateAll(expr.Exprs)
		return f.built(f.writtenAt(&expr.SrcRange, tupleOf(elements), areConstant(elements)))
	case *hclsyntax.ObjectConsExpr:
		return f.object(expr)
	case *hclsyntax.ObjectConsKeyExpr:
		return f.objectKey(expr)
	case *hclsyntax.ScopeTraversalExpr:
		return f.reference(expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return f.traverse(f.evaluate(expr.Source), expr.Traversal)
	case *hclsyntax.IndexExpr:
		return f.index(f.evaluate(expr.Collection), f.evaluate(expr.Key), expr.BracketRange)
	case *hclsyntax.SplatExpr:
		return f.sharing(expr, func() *Value { return f.splat(expr) })
	case *hclsyntax.AnonSymbolExpr:
		return f.item
	case *hclsyntax.ForExpr:
		return f.sharing(expr, func() *Value { return f.loop(expr) })
	case *hclsyntax.ConditionalExpr:
		return f.conditional(expr)
	case *hclsyntax.UnaryOpExpr:
		return f.unary(expr)
	case *hclsyntax.BinaryOpExpr:
		return f.binary(expr)
	case *hclsyntax.FunctionCallExpr:
		return f.sharing(expr, func() *Value { return f.call(expr) })
	}
	return computed(cty.DynamicVal)
}

func (f frame) evaluateAll(exprs []hclsyntax.Expression) []*Value {
	values := make([]*Value, len(exprs))
	for i, expr := range exprs {
		values[i] = f.evaluate(expr)
	}
	return values
}

// writtenAt records where a new value is written. The ranges in a template are not those of any file.
func (f frame) writtenAt(at *hcl.Range, value *Value, constant bool) *Value {
	if value.constant = constant; f.templates == 0 {
		value.written = at
	}
	return value
}

func areConstant(values []*Value) bool {
	return !slices.ContainsFunc(values, func(value *Value) bool { return !value.constant })
}

// built pays for a new value.
func (f frame) built(value *Value) *Value {
	if !f.spendOn(value) {
		return stopped()
	}
	return value
}

// literal lets one of HCL's operations take a value that is worked out already.
func literal(value cty.Value) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: value} }

func (f frame) text(expr *hclsyntax.TemplateExpr) *Value {
	parts := f.evaluateAll(expr.Parts)
	if expr.IsStringLiteral() {
		return parts[0]
	}
	// The new text is a copy of its parts, and is kept.
	if size := tupleOf(parts).size; !f.fits(size) || !f.spend(size-len(parts)) {
		return stopped()
	}
	known := &hclsyntax.TemplateExpr{Parts: make([]hclsyntax.Expression, len(parts))}
	for i, part := range parts {
		if part.IsNull() || part.IsKnown() && !part.Type().IsPrimitiveType() {
			return f.invalidText(part, expr.Parts[i].Range())
		}
		known.Parts[i] = literal(part.Value)
		if part.Type() == cty.Number && !part.IsMarked() {
			// cty takes a hundred times as long to write a whole number.
			if digits, err := safehcl.Convert(part.Value, cty.String); err == nil {
				known.Parts[i] = literal(digits)
			}
		}
	}
	value, _ := known.Value(nil) // Each part has been checked.
	text := f.operation(value, parts...)
	text.builtBy = concatenation
	return text
}

func (f frame) invalidText(part *Value, at hcl.Range) *Value {
	kind := diag.Kind(part.Type())
	if part.IsNull() {
		kind = "null"
	}
	failure := f.fail(Invalid, at, "Invalid template interpolation value\n"+
		"A string can include a string, a number or a bool, and this is "+kind+".", part.shape())
	failure.Value = cty.UnknownVal(cty.String)
	return failure
}

// joinedText is the result of a for directive.
func (f frame) joinedText(expr *hclsyntax.TemplateJoinExpr) *Value {
	parts := f.evaluate(expr.Tuple)
	value, diags := (&hclsyntax.TemplateJoinExpr{Tuple: literal(parts.Value)}).Value(nil)
	if diags.HasErrors() {
		return f.invalidText(parts, expr.Range())
	}
	return f.built(computed(value, parts))
}

// operation returns the result of something that could fail for some values of its operands.
func (r *run) operation(result cty.Value, operands ...*Value) *Value {
	if !result.IsKnown() {
		r.risks++
	}
	return computed(result, operands...)
}

func (f frame) objectKey(expr *hclsyntax.ObjectConsKeyExpr) *Value {
	if _, isTraversal := expr.Wrapped.(*hclsyntax.ScopeTraversalExpr); expr.ForceNonLiteral ||
		!isTraversal && hcl.ExprAsKeyword(expr.Wrapped) == "" {
		return f.evaluate(expr.Wrapped)
	}
	name, diags := expr.Value(nil)
	if diags.HasErrors() {
		return f.fail(Invalid, expr.Range(), describe(diags))
	}
	return &Value{Value: name, constant: true}
}

func (f frame) object(expr *hclsyntax.ObjectConsExpr) *Value {
	attributes := make(map[string]*Value, len(expr.Items))
	var keys, unknownKeys []*Value
	constant := true
	for _, item := range expr.Items {
		key, value := f.key(f.evaluate(item.KeyExpr), item.KeyExpr.Range()), f.evaluate(item.ValueExpr)
		constant = constant && key.constant && value.constant
		if !key.constant {
			keys = append(keys, key)
		}
		if name, isText := textOf(key.Value); isText {
			if attributes[name] = value; f.scope.dialect != nil && key.constant && f.templates == 0 {
				attributes[name] = value.Keyed(name, item.KeyExpr.Range())
			}
		} else {
			unknownKeys = append(unknownKeys, key)
		}
	}
	if len(unknownKeys) > 0 {
		return f.operation(cty.DynamicVal, unknownKeys...)
	}
	object := f.writtenAt(&expr.SrcRange, objectOf(attributes), constant)
	object.guards = keys
	return f.built(object.withMarksOf(keys...))
}

// key converts the key of an object to a string.
func (f frame) key(key *Value, at hcl.Range) *Value {
	if key.Type() == cty.String && !key.IsNull() {
		return key
	}
	text, err := convert.Convert(key.Value, cty.String)
	if err != nil || key.IsNull() {
		return f.fail(Invalid, at, "Invalid object key\nA key must be a string, and must not be null.", key.shape())
	}
	return key.as(text)
}

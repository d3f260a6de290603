package eval

import (
	"errors"
	"iter"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A Dialect is a language with the engines' expressions, and with names and further functions of its own. Terragrunt's
// files are written in one. The rest of this file is what a dialect makes its values with, so that they have a history.
type Dialect interface {
	// Resolve returns the value that a reference begins with, and the steps that are left. The value is nil if the
	// dialect has no such name.
	Resolve(reference hcl.Traversal) (value *Value, rest hcl.Traversal)
	// Function returns one of the dialect's own functions, or nil.
	Function(name string) Function
}

// A Function is one of a dialect's. The text of its error must quote no value, and module.ErrNoFile is for a file that
// is missing.
type Function func(args []*Value, at hcl.Range) (*Value, error)

// InDialect is WithoutModule for the expressions of a dialect.
func InDialect(dialect Dialect, files host.Files, dir string) *Scope {
	scope := WithoutModule(files, dir)
	// A unit is read before anyone knows whether it will be compared, and has few unknowns to record.
	scope.dialect, scope.options.Recipes = dialect, true
	return scope
}

func (f frame) nameInDialect(reference hcl.Traversal) *Value {
	value, rest := f.scope.dialect.Resolve(reference)
	if value == nil {
		return f.fail(Undeclared, reference.SourceRange(), reference.RootName()+" is not declared")
	}
	return f.traverse(value, rest)
}

// inDialect returns nil for a call that means what it means to the engines.
func (c call) inDialect() *Value {
	function := c.scope.dialect.Function(c.name)
	switch {
	case c.name == "timestamp" || c.name == "uuid" || c.name == "bcrypt" || function == nil && !isOfEngines(c.name):
		// Whatever it gives is known before the engine starts. So it is not known only after apply, and try cannot
		// take it for a failure.
		return c.undecided("guard does not call")
	case function == nil:
		return nil
	}
	result, err := function(c.args, c.at)
	switch {
	case errors.Is(err, module.ErrNoFile):
		return c.missingFile()
	case err != nil:
		return c.fail(Invalid, c.at, "The call of "+c.name+" fails\n"+err.Error()+".", c.args...)
	case !result.IsKnown():
		c.risks++
	}
	return c.built(result)
}

// Derived returns the result of an operation on some values. Give it all that the result depends on: one that is unknown
// counts as unchanged while they are.
func Derived(result cty.Value, from ...*Value) *Value {
	value := computed(result, from...)
	if result.IsWhollyKnown() {
		return value
	}
	return value.madeBy(func(r *Recipes) Recipe { return combine("derived", r.of(tupleOf(from))) })
}

// Object returns an object whose attributes keep their histories.
func Object(attributes map[string]*Value) *Value { return objectOf(attributes) }

// Tuple is Object for a tuple.
func Tuple(elements []*Value) *Value { return tupleOf(elements) }

// As returns the same value after a conversion.
func (v *Value) As(converted cty.Value) *Value { return v.as(converted) }

// Assuming returns the same value, resting on some more assumptions.
func (v *Value) Assuming(basis Basis) *Value { return &Value{Value: v.Value, copyOf: v, basis: basis} }

// Named returns the same value after a step in a file that is no module's, such as a local value of Terragrunt.
func (v *Value) Named(address string, at hcl.Range) *Value {
	return v.through(&Step{Step: diag.Step{Address: address, Range: at}, Kind: Read})
}

// Unmarked returns the value as it arrives in another program, where it is not sensitive any more. If any part of it
// was, guard still shows none of it.
func (v *Value) Unmarked() *Value {
	if !v.ContainsMarked() {
		return v
	}
	plain, _ := v.UnmarkDeep()
	return v.as(plain.Mark(disputed))
}

// IsKeyed reports whether the value is a known map or object.
func (v *Value) IsKeyed() bool { return v.hasParts() && isKeyed(v.Type()) }

// Attributes yields the parts of a known map or object, by name. Any other value has none.
func (v *Value) Attributes() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		if !v.IsKeyed() {
			return
		}
		for at, part := range v.slots() {
			if !yield(at.name, part.withMarksOf(v)) {
				return
			}
		}
	}
}

// Get returns a part of a map or an object. It is null if there is none of that name, and unknown if the whole is.
func (v *Value) Get(name string) *Value {
	switch {
	case v.has(named(name)):
		return v.at(named(name)).withMarksOf(v)
	case !v.IsKnown():
		return computed(cty.DynamicVal, v)
	}
	return computed(cty.NullVal(cty.DynamicPseudoType))
}

// A writtenKey is the name of an attribute, where the source has it.
type writtenKey struct {
	name string
	at   hcl.Range
}

// Keyed returns the same value as the attribute of a name that is written at a place.
func (v *Value) Keyed(name string, at hcl.Range) *Value {
	return &Value{Value: v.Value, copyOf: v, key: &writtenKey{name, at}}
}

// Key returns where the name of an attribute is written, given its value. Only a dialect records that. A name that was
// computed or decoded has no place.
func (v *Value) Key(name string) (at hcl.Range, isWritten bool) {
	for ; v != nil; v = v.copyOf {
		if v.key != nil {
			return v.key.at, v.key.name == name
		}
	}
	return at, false
}

// Syntax returns the value as an expression of literals, in which each key has the place where it is written. That is
// for the checks which follow keys through the syntax. What has no place of its own gets the given one.
func (v *Value) Syntax(at hcl.Range) hclsyntax.Expression {
	switch {
	case !v.hasParts():
		return &hclsyntax.LiteralValueExpr{Val: v.plain(), SrcRange: at}
	case !v.IsKeyed():
		list := &hclsyntax.TupleConsExpr{SrcRange: at, OpenRange: at}
		for _, element := range v.Elements() {
			list.Exprs = append(list.Exprs, element.Syntax(at))
		}
		return list
	}
	object := &hclsyntax.ObjectConsExpr{SrcRange: at, OpenRange: at}
	for name, part := range v.Attributes() {
		place, isWritten := part.Key(name)
		if !isWritten {
			place = at
		}
		var key hclsyntax.Expression = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(name), SrcRange: place}
		if isWritten {
			key = &hclsyntax.TemplateExpr{Parts: []hclsyntax.Expression{key}, SrcRange: place}
		} else {
			key = &hclsyntax.ParenthesesExpr{Expression: key, SrcRange: place}
		}
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{
			KeyExpr: &hclsyntax.ObjectConsKeyExpr{Wrapped: key, ForceNonLiteral: !isWritten}, ValueExpr: part.Syntax(place),
		})
	}
	return object
}

// Package static works out the values that need no plan: from literals, locals, pure functions and root variables.
//
// Anything else is unknown, and so is an expression that fails. A value that the engines would hide has the mark Sensitive.
package static

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

type mark string

// Sensitive marks a value that comes from a sensitive or ephemeral variable, or from the function sensitive.
const Sensitive mark = "sensitive"

// Names are what an expression can use besides its module's own, such as each, count or the iterator of a for expression.
type Names map[string]cty.Value

// A Scope evaluates the expressions of one module. It is not safe for concurrent use.
type Scope struct {
	Module *module.Module
	// Parent is nil for the root module.
	Parent *Scope
	// Resolve, if set, gives the value of a resource or a module call, which is otherwise unknown. Children inherit it.
	Resolve func(*Scope, module.Symbol) cty.Value

	// assigned has the root module's variables.
	assigned map[string]hclsyntax.Expression
	// callNames has each or count, for one instance of a module call.
	callNames Names
	// variablesUnknown is set by WithUnknownVariables.
	variablesUnknown bool

	functions map[string]function.Function
	values    map[module.Symbol]cty.Value
	children  map[string]*Scope
}

// Root returns the scope of a tree's root module. A variable with no assignment and no default is unknown.
func Root(tree *module.Tree, assignments []eval.Assignment) *Scope {
	s := &Scope{Module: tree.Root, assigned: map[string]hclsyntax.Expression{}, functions: functionsFor(tree.WorkDir)}
	for _, assignment := range assignments {
		s.assigned[assignment.Name] = assignment.Expr
	}
	return s
}

// Of returns the scope of a module in or below this one. In the calls on the way, each and count are unknown.
func (s *Scope) Of(mod *module.Module) *Scope {
	if mod == s.Module {
		return s
	}
	parent := s.Of(mod.Parent)
	if parent.children[mod.Call.Name] == nil {
		if parent.children == nil {
			parent.children = map[string]*Scope{}
		}
		parent.children[mod.Call.Name] = parent.Instance(mod, nil)
	}
	return parent.children[mod.Call.Name]
}

// Instance returns a new scope for one instance of a child module, given the names that Instances returned for it.
func (s *Scope) Instance(child *module.Module, names Names) *Scope {
	return &Scope{Module: child, Parent: s, Resolve: s.Resolve, callNames: names, functions: s.functions}
}

// WithUnknownVariables returns a new scope of the same module in which every variable is unknown, as it is for validate.
func (s *Scope) WithUnknownVariables() *Scope {
	fresh := *s
	fresh.values, fresh.children, fresh.variablesUnknown = nil, nil, true
	return &fresh
}

// Value evaluates an expression of the scope's module. names can be nil. A result that is far larger than what it
// was made from is unknown, since one runaway local value would otherwise cost minutes before it is too large.
func (s *Scope) Value(expr hcl.Expression, names Names) cty.Value {
	native := module.Syntax(expr)
	context := &hcl.EvalContext{Variables: s.variablesFor(native, names), Functions: calledFunctions(native, s.functions)}
	value, diags := native.Value(context)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	if parts := countParts(value); parts > maxParts || grewTooMuch(parts, native, context) {
		return cty.DynamicVal
	}
	return value
}

// Argument evaluates a block's argument. It returns null if the block does not set it.
func (s *Scope) Argument(block *module.Block, name string, names Names) cty.Value {
	if argument := block.Arguments[name]; argument != nil {
		return s.Value(argument.Expr, names)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// variablesFor defines every name that an expression uses. A missing one would be an error, which try would wrongly catch.
func (s *Scope) variablesFor(expr hcl.Expression, names Names) map[string]cty.Value {
	used, opaque := namespace{}, map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		root := traversal.RootName()
		reference, refers := module.ParseReference(traversal)
		switch _, given := names[root]; {
		case given:
		case root == "path":
			opaque[root] = cty.ObjectVal(map[string]cty.Value{
				"module": cty.StringVal(filepath.ToSlash(s.Module.Installed.Dir)), "root": cty.StringVal("."),
				"cwd": cty.UnknownVal(cty.String),
			})
		case !refers:
			opaque[root] = cty.DynamicVal
		case root == "resource":
			used.add(strings.Split("resource."+reference.Name, "."), s.Lookup(reference.Symbol))
		default:
			used.add(strings.Split(reference.String(), "."), s.Lookup(reference.Symbol))
		}
	}
	variables := used.values()
	maps.Copy(variables, opaque)
	maps.Copy(variables, names)
	return variables
}

// A namespace collects values under dotted names, such as data.aws_vpc.this.
type namespace map[string]*member

type member struct {
	value cty.Value
	// below is nil for a member that has a value.
	below namespace
}

func (n namespace) add(path []string, value cty.Value) {
	if len(path) == 1 {
		n[path[0]] = &member{value: value}
		return
	}
	if n[path[0]] == nil || n[path[0]].below == nil {
		n[path[0]] = &member{below: namespace{}}
	}
	n[path[0]].below.add(path[1:], value)
}

func (n namespace) values() map[string]cty.Value {
	values := make(map[string]cty.Value, len(n))
	for name, found := range n {
		if values[name] = found.value; found.below != nil {
			values[name] = cty.ObjectVal(found.below.values())
		}
	}
	return values
}

// Lookup returns the value of a variable, a local value, a resource or a module call. Each is worked out once.
func (s *Scope) Lookup(symbol module.Symbol) cty.Value {
	if value, cached := s.values[symbol]; cached {
		return value
	}
	if s.values == nil {
		s.values = map[module.Symbol]cty.Value{}
	}
	// Something that refers to itself finds this.
	s.values[symbol] = cty.DynamicVal

	config, value := s.Module.Config, cty.DynamicVal
	switch {
	case symbol.Kind == module.InputValue:
		if variable := config.Variables[symbol.Name]; variable != nil && !s.variablesUnknown {
			value = s.variable(variable)
		}
	case symbol.Kind == module.LocalValue:
		if local := config.Locals[symbol.Name]; local != nil {
			value = s.Argument(local, "value", nil)
		}
	case s.Resolve != nil:
		value = s.Resolve(s, symbol)
	}
	s.values[symbol] = value
	return value
}

func (s *Scope) variable(variable *module.Variable) cty.Value {
	value, given := s.given(variable.Name)
	if fallback := variable.Arguments["default"]; fallback != nil && (!given || value.IsNull() && !variable.Nullable) {
		value, _ = Literal(module.LiteralSyntax(fallback.Expr))
	}
	ty, defaults := variable.Constraint()
	// The conversion can move the parts of a value, so a mark anywhere covers all of it.
	value, marks := value.UnmarkDeep()
	value, err := safehcl.Type{Constraint: ty, Defaults: defaults}.Convert(value)
	if err != nil {
		value = cty.DynamicVal
	}
	if variable.Sensitive || variable.Ephemeral {
		return value.Mark(Sensitive)
	}
	return value.WithMarks(marks)
}

// given returns what the caller sets a variable to, and unknown if it does not.
func (s *Scope) given(name string) (value cty.Value, given bool) {
	if s.Parent == nil {
		expr, given := s.assigned[name]
		value, _ = Literal(expr)
		return value, given
	}
	if input := s.Module.Call.Inputs[name]; input != nil {
		return s.Parent.Value(input.Expr, s.callNames), true
	}
	return cty.DynamicVal, false
}

// Literal evaluates an expression that can refer to nothing, and can be nil. The value is unknown if the expression
// is not valid, and also if the value is too large.
func Literal(expr hclsyntax.Expression) (value cty.Value, valid bool) {
	if expr == nil {
		return cty.DynamicVal, false
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() || countParts(value) > maxParts {
		return cty.DynamicVal, !diags.HasErrors()
	}
	return value, true
}

package inputs

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/rules"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/shape"
)

// maxInstances bounds the instances of one module call whose values are checked, those of the calls above it included.
const maxInstances = 200

// A valueChecker compares static values with the types of the variables that they are given to.
type valueChecker struct {
	// keyNames are the keys that a message may show. Any other was computed from a value.
	keyNames map[string]bool
	// types has each variable's type, inside an object whose one attribute has its name. So paths begin with that name.
	types map[*module.Variable]safehcl.Type
	found diag.Diagnostics
}

// A subject is one value for a variable.
type subject struct {
	variable *module.Variable
	value    cty.Value
	// expr is how the value is written. It is nil, and option is set, for text that is in no file.
	expr         hclsyntax.Expression
	option       string
	at           hcl.Range
	inValuesFile bool
	// module is the address of the module that declares the variable.
	module string
}

func checkValues(
	tree *module.Tree, assignments []eval.Assignment, tests []*module.TestFile, keyNames map[string]bool, duringPlan bool,
) diag.Diagnostics {
	c := &valueChecker{keyNames: keyNames, types: map[*module.Variable]safehcl.Type{}}
	root := eval.Root(tree, assignments)

	last := map[string]eval.Assignment{}
	for _, assignment := range assignments {
		last[assignment.Name] = assignment
	}
	for name, assignment := range last {
		if variable := tree.Root.Config.Variables[name]; variable != nil {
			c.checkAssignment(variable, assignment)
		}
	}
	c.checkTests(root.WithUnknownVariables(), tests)
	c.checkDefaults(tree)

	if duringPlan {
		// The engine itself refuses the invalid values that come from its variables.
		root = root.WithUnknownVariables()
	}
	c.checkCalls(tree.Root, []*eval.Scope{root})
	return c.found
}

func (c *valueChecker) checkAssignment(variable *module.Variable, assignment eval.Assignment) {
	given := subject{variable: variable, option: optionOf(assignment), at: assignment.NameRange, inValuesFile: true}
	var isLiteral bool
	given.value, isLiteral = eval.Literal(assignment.Expr)
	if assignment.Origin == eval.FromFile {
		if given.expr = assignment.Expr; !isLiteral {
			c.report(given, given.at, "A variables file can have only literal values, with no references or function calls.")
		}
		c.check(given)
		return
	}

	// Quotes are part of the value where the engine takes the text as it is. Where it parses the text, they can be right.
	takenAsText := given.value.RawEquals(cty.StringVal(assignment.Text))
	ty, _ := variable.Constraint()
	quotedCollection := given.value.Type() == cty.String && ty != cty.DynamicPseudoType
	quoting, _ := rules.Quoting(cty.StringVal(assignment.Text))
	switch {
	case len(quoting.Diagnostics) > 0 && (takenAsText || quotedCollection || !isLiteral):
		c.report(given, given.at, quoting.Diagnostics[0].Summary)
	case !isLiteral:
		c.report(given, given.at, "For this variable's type the text must be a literal in HCL syntax, and it is not. "+
			"A shell or a wrapper may have removed its quotes: pass it in a .tfvars.json file.")
	default:
		c.check(given)
	}
}

func (c *valueChecker) checkDefaults(tree *module.Tree) {
	checked := map[*module.Config]bool{}
	for _, mod := range tree.Modules {
		if checked[mod.Config] {
			continue
		}
		checked[mod.Config] = true
		for _, variable := range mod.Config.Variables {
			if argument := variable.Arguments["default"]; argument != nil {
				given := subject{
					variable: variable, module: mod.Address,
					expr: module.LiteralSyntax(argument.Expr), at: argument.NameRange,
				}
				if given.value, _ = eval.Literal(given.expr); !given.value.IsNull() {
					c.check(given)
				}
			}
		}
	}
}

func (c *valueChecker) checkTests(root *eval.Scope, tests []*module.TestFile) {
	for _, test := range tests {
		for _, run := range test.Runs {
			for name, argument := range run.Variables {
				if variable := root.Module.Config.Variables[name]; variable != nil && run.Module == nil {
					expr := module.Syntax(argument.Expr)
					c.check(subject{variable: variable, value: root.Value(expr, nil), expr: expr, at: argument.NameRange})
				}
			}
		}
	}
}

// checkCalls checks the module blocks in and below a module, given a scope for each of its instances.
func (c *valueChecker) checkCalls(parent *module.Module, scopes []*eval.Scope) {
	for _, child := range parent.Children {
		var below []*eval.Scope
		for _, scope := range scopes {
			instances, _ := scope.Instances(&child.Call.Block)
			for _, names := range instances[:min(len(instances), maxInstances-len(below))] {
				c.checkInputs(child, scope, names)
				below = append(below, scope.Instance(child, names))
			}
		}
		if len(below) == 0 {
			// The variables that switch a call off need not suit it. So check only what validate would.
			c.checkInputs(child, scopes[0].WithUnknownVariables(), nil)
			below = append(below, scopes[0].Instance(child, nil).WithUnknownVariables())
		}
		c.checkCalls(child, below)
	}
}

func (c *valueChecker) checkInputs(child *module.Module, caller *eval.Scope, names eval.Names) {
	for name, input := range child.Call.Inputs {
		if variable := child.Config.Variables[name]; variable != nil && (variable.Type != "" || !variable.Nullable) {
			expr := module.Syntax(input.Expr)
			c.check(subject{
				variable: variable, value: caller.Value(expr, names), expr: expr, at: input.NameRange, module: child.Address,
			})
		}
	}
}

func (c *valueChecker) check(given subject) {
	name := given.variable.Name
	value, _ := given.value.UnmarkDeep()
	switch {
	case value.IsNull() && given.variable.Required && !given.variable.Nullable:
		c.report(given, given.at, name+" must not be null, because the variable has nullable = false and no default.")
		return
	case value.IsNull() || !value.IsKnown() && value.Type() == cty.DynamicPseudoType:
		return
	}
	// A value past guard's limits gives an error and no result, and the audit is silent where it cannot tell.
	result, _ := shape.Check(cty.ObjectVal(map[string]cty.Value{name: value}), c.typeOf(given.variable))
	for _, problem := range result.Diagnostics {
		if problem.Code != shape.CodeUndeclaredAttribute {
			c.report(given, placeOf(given.expr, problem.Path[1:], given.at), c.withoutComputedKeys(problem))
		}
	}
}

func (c *valueChecker) typeOf(variable *module.Variable) safehcl.Type {
	wrapped, cached := c.types[variable]
	if !cached {
		ty, defaults := variable.Constraint()
		wrapped.Constraint = cty.Object(map[string]cty.Type{variable.Name: ty})
		if defaults != nil {
			wrapped.Defaults = &typeexpr.Defaults{
				Type: wrapped.Constraint, Children: map[string]*typeexpr.Defaults{variable.Name: defaults},
			}
		}
		c.types[variable] = wrapped
	}
	return wrapped
}

func (c *valueChecker) withoutComputedKeys(problem diag.Diagnostic) string {
	text := problem.Summary
	for _, step := range problem.Path[1:] {
		if index, is := step.(cty.IndexStep); is && index.Key.Type() == cty.String && !c.keyNames[index.Key.AsString()] {
			text = strings.ReplaceAll(text, "["+strconv.Quote(index.Key.AsString())+"]", "[*]")
		} else if attribute, is := step.(cty.GetAttrStep); is && !c.keyNames[attribute.Name] {
			text = strings.Replace(text, "["+strconv.Quote(attribute.Name)+"]", "[*]", 1)
			text = strings.Replace(text, "."+attribute.Name, "[*]", 1)
		}
	}
	return text
}

func (c *valueChecker) report(given subject, at hcl.Range, detail string) {
	variable := "var." + given.variable.Name
	summary := "Invalid value for " + cmp.Or(given.option, variable)
	if given.module != "" {
		summary = fmt.Sprintf("%s in %s", summary, given.module)
	}
	c.found = append(c.found, diag.Diagnostic{
		Code: CodeInvalidValue, Summary: summary, Detail: detail,
		Range: at, HideSource: given.inValuesFile, Address: cmp.Or(given.module, variable),
	})
}

// placeOf follows a path into an expression for as long as that is written out, and returns the last place on the way.
func placeOf(expr hclsyntax.Expression, path cty.Path, outer hcl.Range) hcl.Range {
	if len(path) == 0 {
		return outer
	}
	step := unknown
	switch first := path[0].(type) {
	case cty.GetAttrStep:
		step = constantOf(first.Name)
	case cty.IndexStep:
		step = literal(first.Key)
	}
	switch expr := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			if name, isWritten := writtenName(item); isWritten && name == step.text {
				return placeOf(item.ValueExpr, path[1:], item.KeyExpr.Range())
			}
		}
	case *hclsyntax.TupleConsExpr:
		if i, err := strconv.Atoi(step.text); err == nil && i >= 0 && i < len(expr.Exprs) {
			return placeOf(expr.Exprs[i], path[1:], expr.Exprs[i].StartRange())
		}
	}
	return outer
}

package inputs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/rules"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/shape"
)

// InvalidValues checks assignments, defaults, the variables of tests and the arguments of module blocks.
var InvalidValues = &rule.Rule{
	Name:  "invalid-values",
	Doc:   "A variable is given a value that does not fit its type.",
	Reads: rule.AsAuthored,
	Runs:  rule.WithoutPlan | rule.DuringPlan,
	Check: checkValues,
}

// A valueChecker compares static values with the types of the variables that they are given to.
type valueChecker struct {
	pass *rule.Pass
	// keyNames are the keys that a message may show. Any other was computed from a value.
	keyNames map[string]bool
	// types has each variable's type, inside an object whose one attribute has its name. So paths begin with that name.
	types map[*module.Variable]safehcl.Type
	// checked has the instances of module blocks that are done. Many calls that are switched off share one.
	checked map[*eval.Instance]bool
	// fitting has the values in which nothing was wrong. Every instance of a module can be passed the same large one.
	fitting map[passedValue]bool
}

type passedValue struct {
	original *eval.Value
	to       *module.Variable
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
	// doubtful, if set, tells whether the value rests on an assumption other than a default, as on what a provider decides.
	doubtful func() bool
	// module is the address of the module that declares the variable.
	module string
	// instance is module with its keys. It is empty for a value that is the same in all instances.
	instance string
	// part names the part of the value at fault, where it is not the whole.
	part string
}

func checkValues(pass *rule.Pass) {
	c := &valueChecker{
		pass: pass, keyNames: traced.Of(pass).keyNames(),
		types: map[*module.Variable]safehcl.Type{}, checked: map[*eval.Instance]bool{}, fitting: map[passedValue]bool{},
	}

	last := map[string]eval.Assignment{}
	for _, assignment := range pass.Assignments {
		last[assignment.Name] = assignment
	}
	for name, assignment := range last {
		if variable := pass.Tree.Root.Config.Variables[name]; variable != nil {
			c.checkAssignment(variable, assignment)
		}
	}
	c.checkTests(pass.Root.Validating(), testFiles.Of(pass))
	c.checkDefaults(pass.Tree)
	c.checkCalls(pass.Root)
}

func (c *valueChecker) checkAssignment(variable *module.Variable, assignment eval.Assignment) {
	if assignment.External {
		return
	}
	given := subject{variable: variable, option: assignment.Option(), at: assignment.NameRange, inValuesFile: true}
	if assignment.Origin == eval.FromUnit {
		c.checkInput(given, assignment)
		return
	}
	var isLiteral bool
	given.value, isLiteral = eval.Literal(assignment.Expr)
	if isLiteral && !given.value.IsKnown() {
		c.leaveUndecided(given, "the value or its file is larger than guard's limit")
		return
	}
	if assignment.Origin == eval.FromFile {
		if given.expr = assignment.Expr; !isLiteral {
			c.report(given, given.at,
				"A variables file can have only literal values, with no references or function calls.")
		}
		c.check(given)
		return
	}

	// Quotes are part of the value where the engine takes the text as it is.
	// Where it parses the text, they can be right.
	takenAsText := given.value.RawEquals(cty.StringVal(assignment.Text))
	ty, _ := variable.Constraint()
	quotedCollection := given.value.Type() == cty.String && ty != cty.DynamicPseudoType
	quoting, _ := rules.Quoting(cty.StringVal(assignment.Text))
	switch {
	case len(quoting.Diagnostics) > 0 && (takenAsText || quotedCollection || !isLiteral):
		c.report(given, given.at, quoting.Diagnostics[0].Summary)
	case !isLiteral:
		c.report(given, given.at, whyNotLiteral(assignment.Text))
	default:
		c.check(given)
	}
}

// whyNotLiteral says why the text of an option or of an environment variable is no literal.
func whyNotLiteral(text string) string {
	const rule = "For this variable's type the text must be a literal in HCL syntax, and it is not. "
	tokens, _ := hclsyntax.LexExpression([]byte(text), "", hcl.InitialPos) // The parser has refused it already.
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			return rule + "A string in it has ${ or %{, which begins a template: " +
				"write $${ or %%{, or pass it in a .tfvars.json file."
		case hclsyntax.TokenQuotedNewline:
			return rule + `A string in it has a line break: write \n, or pass it in a .tfvars.json file.`
		}
	}
	return rule + "A shell or a wrapper may have removed its quotes: pass it in a .tfvars.json file."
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
				var isLiteral bool
				given.value, isLiteral = eval.Literal(given.expr)
				if !isLiteral {
					given.inValuesFile = variable.Sensitive || variable.Ephemeral
					c.report(given, given.at, "A default must be a literal value, with no references or function calls. "+
						"Make it null, and compute the value in a local value.")
				} else if !given.value.IsNull() {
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
					value := root.Evaluate(expr).Value.Value
					c.check(subject{variable: variable, value: value, expr: expr, at: argument.NameRange})
				}
			}
		}
	}
}

// checkCalls checks the module blocks in and below one instance of a module.
func (c *valueChecker) checkCalls(scope *eval.Scope) {
	for _, child := range scope.Module.Children {
		instances := scope.Instances(&child.Call.Block).Instances
		if len(instances) == 0 {
			// The variables that switch a call off need not suit it. So check only what validate would.
			instances = []*eval.Instance{scope.Validating().Instances(&child.Call.Block).Any()}
		}
		for _, instance := range instances {
			if !c.checked[instance] {
				c.checked[instance] = true
				c.checkInputs(child, instance)
				c.checkCalls(instance.Module(child))
			}
		}
	}
}

func (c *valueChecker) checkInputs(child *module.Module, call *eval.Instance) {
	for name, input := range child.Call.Inputs {
		variable := child.Config.Variables[name]
		if variable == nil || variable.Type == "" && variable.Nullable {
			continue
		}
		value := call.Argument(input).Value
		passed := passedValue{value.Original(), variable}
		c.fitting[passed] = c.fitting[passed] || c.check(subject{
			variable: variable, value: value.Value, expr: module.Syntax(input.Expr), at: input.NameRange,
			module: child.Address, instance: call.Module(child).Address,
			doubtful: func() bool {
				return (value.Basis()|call.Existence().Basis())&^eval.OnDefault != 0
			},
		})
	}
}

func (c *valueChecker) check(given subject) (fits bool) {
	name := given.variable.Name
	value, marks := given.value.UnmarkDeepWithPaths()
	switch {
	case value.IsNull() && given.variable.Required && !given.variable.Nullable:
		c.report(given, given.at, name+" must not be null, because the variable has nullable = false and no default.")
		return false
	case value.IsNull() || !value.IsKnown() && value.Type() == cty.DynamicPseudoType:
		return true
	}
	isSecret := given.variable.Sensitive || given.variable.Ephemeral || hidesKeys(value, marks)
	given.inValuesFile = given.inValuesFile || isSecret
	result, err := shape.CheckHiding(cty.ObjectVal(map[string]cty.Value{name: value}), c.typeOf(given.variable),
		func(key string) bool { return isSecret || !c.keyNames[key] })
	if err != nil {
		c.leaveUndecided(given, err.Error())
	}

	// One expression can make the same mistake in every element of a list.
	type mistake struct {
		at   hcl.Range
		part string
	}
	reported := map[mistake]bool{}
	for _, problem := range result.Diagnostics {
		found := mistake{placeOf(given.expr, problem.Path[1:], given.at), withoutIndexes(problem.Path)}
		if problem.Code != shape.CodeUndeclaredAttribute && !reported[found] {
			reported[found] = true
			given.part = attributesOn(problem.Path)
			c.report(given, found.at, problem.Summary)
		}
	}
	return err == nil && len(reported) == 0
}

func (c *valueChecker) leaveUndecided(given subject, cause string) {
	name := "var." + given.variable.Name
	c.pass.Undecided(diag.Diagnostic{
		Summary: "Guard cannot tell whether the value of " + name + " fits its type", Detail: "The cause: " + cause + ".",
		Range: given.at, HideSource: given.inValuesFile, Address: cmp.Or(given.module, name),
	})
}

// hidesKeys reports whether a mark is on a part of the value that has parts itself.
func hidesKeys(value cty.Value, marks []cty.PathValueMarks) bool {
	return slices.ContainsFunc(marks, func(marked cty.PathValueMarks) bool {
		part, err := marked.Path.Apply(value)
		return err != nil || !part.Type().IsPrimitiveType()
	})
}

// attributesOn returns the names on a path that a type declares. It leaves out the keys of maps, which can be secret.
func attributesOn(path cty.Path) string {
	var names []string
	for _, step := range path {
		if attribute, is := step.(cty.GetAttrStep); is {
			names = append(names, attribute.Name)
		}
	}
	return strings.Join(names, ".")
}

func withoutIndexes(path cty.Path) string {
	var names []string
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			names = append(names, step.Name)
		case cty.IndexStep:
			if step.Key.Type() == cty.String {
				names = append(names, step.Key.AsString())
			}
		}
	}
	return strings.Join(names, "\x00")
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

func (c *valueChecker) report(given subject, at hcl.Range, detail string) {
	variable := "var." + given.variable.Name
	summary := "Invalid value for " + cmp.Or(given.option, variable)
	if given.module != "" {
		summary = fmt.Sprintf("%s in %s", summary, given.module)
	}
	var doubt rule.Doubt
	if given.doubtful != nil && given.doubtful() {
		doubt.AtMost = diag.Warning
	}
	c.pass.Report(diag.Diagnostic{
		Code: CodeInvalidValue, Summary: summary, Detail: detail,
		Range: at, HideSource: given.inValuesFile, Address: cmp.Or(given.module, variable),
		Identity: diag.Identity{Rule: cmp.Or(given.part, given.variable.Name), Instance: given.instance},
	}, doubt)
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

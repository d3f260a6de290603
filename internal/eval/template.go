package eval

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// templates has the parsed ones by their text. The evaluator does not change them, so all root modules share them.
var templates = cache.Cache[string, hclsyntax.Expression]{MaxSize: 2 * limits.MaxSourceBytes}

func (c call) templateString() *Value {
	template := c.args[0]
	if !template.IsKnown() {
		c.mayFail(c.at, template)
		return c.operation(cty.DynamicVal, template)
	}
	if ty := template.Type(); ty == cty.Number || ty == cty.Bool {
		return c.undecided("only OpenTofu calls with a number or a bool")
	}
	if _, isText := textOf(template.Value); !isText {
		return c.fail(Invalid, c.at, "The call of templatestring fails\nThe template must be a string.",
			template.shape())
	}
	c.inSecret = c.hides(template)
	before := len(c.failures)
	result := c.render(template, c.args[1])
	if c.inSecret {
		for _, failure := range c.failures[before:] {
			failure.Summary, failure.Detail = "The call of templatestring fails", "Its template may be a secret."
		}
	}
	return result.withMarksOf(template)
}

// render evaluates a template. Its failures are placed at the call, as its own ranges are in no file of the module.
func (c call) render(template, variables *Value) *Value {
	source, _ := textOf(template.Value)
	heading := "The call of " + c.name + " fails\n"
	switch {
	case !variables.IsKnown():
		c.mayFail(c.at, variables)
		return c.operation(cty.DynamicVal, variables)
	case !variables.hasParts() || !isKeyed(variables.Type()):
		return c.fail(Invalid, c.at, heading+"Its variables must be an object or a map.", variables.shape())
	case c.templates == limits.MaxDepth || len(source) > limits.MaxSourceBytes || !c.spend(len(source)/partsPerStep):
		return c.stopAtLimit(c.at)
	}
	expr, err := templates.GetSized(source, len(source), func() (hclsyntax.Expression, error) {
		return safehcl.ParseTemplate(source)
	})
	if limits.Exceeded(err) {
		return c.stopAtLimit(c.at)
	}
	if located, is := errors.AsType[*safehcl.Error](err); is {
		return c.fail(Invalid, c.at, fmt.Sprintf("%sLine %d of the template is not valid.", heading, located.Pos.Line),
			template)
	}
	if missing := c.missingVariable(expr, variables); missing != "" {
		failure := c.fail(Invalid, c.at, heading+missing, variables.shape())
		guardedBy(template, c.failures[len(c.failures)-1:])
		return failure
	}

	inside := frame{run: c.run, closed: true, templates: c.templates + 1, inSecret: c.hides(variables)}
	for at, value := range variables.slots() {
		inside = inside.bind(at.name, value)
	}
	result, failures := inside.attempt(expr)
	for _, failure := range failures {
		if c.templates == 0 {
			failure.Detail += fmt.Sprintf(" That is on line %d of the template.", failure.Range.Start.Line)
		}
		failure.Range = c.at
	}
	c.keep(guardedBy(template, failures))
	if !variables.IsWhollyKnown() && result.IsKnown() && c.name == "templatefile" {
		// Some releases render nothing while any variable is unknown.
		return &Value{Value: result.WithSameMarks(variables.Value), copyOf: result, basis: OnProvider}
	}
	return result.as(result.WithSameMarks(variables.Value), template)
}

// missingVariable describes the first variable that a template uses and is not given. The engines refuse that even
// where it is not evaluated.
func (c call) missingVariable(template hclsyntax.Expression, variables *Value) string {
	for _, traversal := range template.Variables() {
		if name := traversal.RootName(); !variables.has(named(name)) {
			return fmt.Sprintf("Line %d of the template uses %q, which its variables lack.%s "+
				"Add it, or write $${ for a literal ${.",
				traversal.SourceRange().Start.Line, name, c.nearestAttribute(variables, name, " They have %q."))
		}
	}
	return ""
}

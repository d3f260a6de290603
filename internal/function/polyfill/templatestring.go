package polyfill

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// HCL evaluates a branch that is not taken and drops its error, so a recursion that ends can still reach the depth
// limit. One that reaches it this often has branches, and would not end.
const maxOverflows = 1000

// A renderer is one call of templatestring. The zero renderer is the outermost.
type renderer struct {
	depth int
	// overflows counts the nested calls that reached the depth limit, for the whole outermost call.
	overflows *int
}

var errRecursion = fmt.Errorf("calls of templatestring are %w", limits.ErrDepth)

func (r renderer) spec() *function.Spec {
	return &function.Spec{
		Description: "Renders a string as a template, as OpenTofu's `templatestring` does. " +
			"Unlike Terraform's, it takes any expression as the template. " +
			"It can call [every pure function](../guides/both-engines.md#templates) of OpenTofu 1.11, including itself. " +
			"A template that is a single interpolation returns that value, of whatever type.",
		Params: []function.Parameter{
			{
				Name:        "template",
				Description: "The template. In a quoted string or a heredoc, write `$${` for `${` and `%%{` for `%{`.",
				Type:        cty.String,
			},
			{
				Name:         "vars",
				Description:  "An object or a map with every variable that the template uses.",
				Type:         cty.DynamicPseudoType,
				AllowUnknown: true,
			},
		},
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			overflows := cmp.Or(r.overflows, new(int))
			result, err := renderer{depth: r.depth, overflows: overflows}.render(args[0], args[1])
			if err == nil && *overflows >= maxOverflows {
				return cty.NilVal, errRecursion
			}
			return result, err
		},
	}
}

func (r renderer) render(template, vars cty.Value) (cty.Value, error) {
	switch {
	case !vars.Type().IsMapType() && !vars.Type().IsObjectType():
		return cty.NilVal, function.NewArgErrorf(1, "must be an object or a map, such as { name = \"web\" }")
	case len(template.AsString()) > limits.MaxSourceBytes:
		return cty.NilVal, fmt.Errorf("the template is %w", limits.ErrSourceSize)
	case r.depth == limits.MaxDepth || *r.overflows >= maxOverflows:
		*r.overflows++
		return cty.NilVal, errRecursion
	case !vars.IsKnown():
		return cty.DynamicVal, nil
	}
	variables := vars.AsValueMap()
	names := slices.Sorted(maps.Keys(variables))
	for _, name := range names {
		if !hclsyntax.ValidIdentifier(name) {
			return cty.NilVal, function.NewArgErrorf(1, "the key %q is not a valid variable name: "+
				"use letters, digits, _ and -, and begin with a letter or _", name)
		}
	}

	expr, err := safehcl.ParseTemplate(template.AsString())
	if err != nil {
		return cty.NilVal, inTemplate(err)
	}
	// As in OpenTofu, a variable must be there even where it is not evaluated, or is inside try.
	checked := map[string]bool{}
	for _, reference := range expr.Variables() {
		name := reference.RootName()
		if checked[name] {
			continue
		}
		checked[name] = true
		if value, given := variables[name]; !given {
			err = missingVariable(name, names)
		} else {
			err = new(limits.Total).Add(value)
		}
		if err != nil {
			return cty.NilVal, inTemplate(&safehcl.Error{Pos: reference.SourceRange().Start, Cause: err})
		}
	}
	result, err := safehcl.Evaluate(expr, variables, r.call)
	if err != nil {
		return cty.NilVal, inTemplate(err)
	}
	return result, nil
}

func inTemplate(err error) error {
	if errors.As(err, new(*safehcl.Error)) {
		return fmt.Errorf("in the template %w", err)
	}
	return err
}

func missingVariable(name string, given []string) error {
	if nearest, found := diag.Nearest(name, given); found {
		return fmt.Errorf("vars has no %q; the nearest is %q", name, nearest)
	}
	return fmt.Errorf("vars has no %q; add it, or write $${ for a literal ${", name)
}

func (r renderer) call(name string, args []cty.Value) (cty.Value, error) {
	if name != "templatestring" {
		return builtin.Call(name, args)
	}
	inner := renderer{depth: r.depth + 1, overflows: r.overflows}
	result, err := builtin.CallFunction(name, function.New(inner.spec()), args)
	if err == nil {
		return result, nil
	}
	// Of a chain of calls, an error mentions only the first and the last.
	if innermost, ok := errors.AsType[nestedFailure](err); ok {
		return cty.NilVal, innermost
	}
	return cty.NilVal, nestedFailure{err}
}

// A nestedFailure is that of a call of templatestring in a template.
type nestedFailure struct{ error }

func (n nestedFailure) Unwrap() error { return n.error }

// ComputesTemplate reports whether a call is one of templatestring whose template is no reference. Terraform refuses
// those, so they are what the audit reports and what a patch rewrites.
func ComputesTemplate(call *hclsyntax.FunctionCallExpr) bool {
	return strings.TrimPrefix(call.Name, "core::") == "templatestring" && len(call.Args) > 0 && !isReference(call.Args[0])
}

func isReference(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return isReference(expr.Source)
	case *hclsyntax.IndexExpr:
		return isReference(expr.Collection)
	case *hclsyntax.SplatExpr:
		return isReference(expr.Source)
	}
	_, isTraversal := expr.(*hclsyntax.ScopeTraversalExpr)
	return isTraversal
}

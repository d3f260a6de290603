package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

const staticAdvice = "Use only literals, locals, pure functions and root variables."

// whyUnknown returns the cause and the remedy for an expression that is not static. It follows local values and inputs
// to the first thing that is unknown in itself. visited keeps it out of local values that refer to each other.
func (s *Scope) whyUnknown(expr hcl.Expression, names Names, visited map[*module.Block]bool) string {
	native := module.Syntax(expr)
	context := &hcl.EvalContext{Variables: s.variablesFor(native, names)}
	for _, traversal := range native.Variables() {
		if value, diags := traversal.TraverseAbs(context); diags.HasErrors() || value.IsWhollyKnown() {
			continue
		}
		if reference, refers := module.ParseReference(traversal); refers {
			return s.whySymbolIsUnknown(reference.Symbol, visited)
		}
		name := traversal.RootName()
		if step, isAttribute := traversal[min(1, len(traversal)-1)].(hcl.TraverseAttr); isAttribute {
			name += "." + step.Name
		}
		return "It depends on " + name + ", which is known only during a plan. " + staticAdvice
	}

	var cause string
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		if !isCall || cause != "" {
			return nil
		}
		if _, known := s.functions[strings.TrimPrefix(call.Name, "core::")]; !known {
			cause = "It depends on the function " + call.Name + ", which guard cannot call without a plan."
		}
		return nil
	})
	const otherwise = "An expression that it depends on fails, reads a missing file, or builds a very large value."
	return cmp.Or(cause, otherwise) + " " + staticAdvice
}

func (s *Scope) whySymbolIsUnknown(symbol module.Symbol, visited map[*module.Block]bool) string {
	config, subject := s.Module.Config, "It depends on "+symbol.String()
	switch local := config.Locals[symbol.Name]; {
	case symbol.Kind != module.LocalValue && symbol.Kind != module.InputValue:
		return subject + ", which is known only during a plan. " + staticAdvice
	case symbol.Kind == module.LocalValue && visited[local]:
		return subject + ", which refers to itself."
	case symbol.Kind == module.LocalValue && local != nil:
		visited[local] = true
		return s.whyUnknown(local.Arguments["value"].Expr, nil, visited)
	case symbol.Kind == module.LocalValue || config.Variables[symbol.Name] == nil:
		return subject + ", which is not declared."
	case s.Parent == nil:
		return subject + ", which has no valid value. Give it one: by a default, TF_VAR_, -var or -var-file."
	}
	input := s.Module.Call.Inputs[symbol.Name]
	if input == nil || s.Parent.Value(input.Expr, s.callNames).IsWhollyKnown() {
		return subject + ", which has no valid value in " + s.Module.Address + ". Set it in the module block."
	}
	return s.Parent.whyUnknown(input.Expr, s.callNames, map[*module.Block]bool{})
}

// listsAddresses reports whether an expression is a list with an unquoted resource or module in it, as depends_on takes.
func listsAddresses(expr hcl.Expression) bool {
	elements, _ := hcl.ExprList(expr)
	return slices.ContainsFunc(elements, func(element hcl.Expression) bool {
		traversal, diags := hcl.AbsTraversalForExpr(element)
		if diags.HasErrors() {
			return false
		}
		reference, refers := module.ParseReference(traversal)
		return refers && reference.Kind != module.LocalValue && reference.Kind != module.InputValue
	})
}

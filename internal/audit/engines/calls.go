package engines

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/polyfill"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

const (
	doubtCaught    = "The call fails, but try or can hides that, so the result silently differs."
	doubtEvaluated = "A plan fails whenever it evaluates this call."
	doubtShortCut  = "Both sides are evaluated there, so this fails whenever the first side should have decided it."
)

func (f *finder) visitExpression(i item) {
	module.Walk(module.Syntax(i.argument.Expr), func(node hclsyntax.Node, around []hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			f.matchCall(i, node, around)
		case *hclsyntax.BinaryOpExpr:
			if slices.Contains(f.features, shortCircuit) && !isCaught(around) &&
				needsShortCircuit(node, i.module.Config) {
				f.uses = append(f.uses, use{feature: shortCircuit, at: node.RHS.Range(), doubt: doubtShortCut})
			}
		}
	})
}

func (f *finder) matchCall(i item, call *hclsyntax.FunctionCallExpr, around []hclsyntax.Node) {
	name := module.FunctionName(call)
	matches := func(function string) bool {
		return function == name || strings.HasSuffix(function, "::") && strings.HasPrefix(call.Name, function)
	}
	for _, candidate := range f.features {
		found := use{feature: candidate, function: name, at: call.NameRange}
		switch {
		case candidate == computedTemplate && polyfill.ComputesTemplate(call):
			// Terraform refuses it only once all arguments are known.
			found.doubt = doubtEvaluated
		case !slices.ContainsFunc(candidate.functions, matches):
			continue
		case candidate.atLoad && i.argument.File.JSON:
			// The strings of JSON are parsed only when they are evaluated.
			found.doubt = doubtEvaluated
		case !candidate.atLoad:
			found.doubt = doubtAbout(i, call, around)
		}
		f.uses = append(f.uses, found)
	}
}

// doubtAbout says why a plan can pass although a function is missing, or nothing if it cannot.
func doubtAbout(i item, call *hclsyntax.FunctionCallExpr, around []hclsyntax.Node) string {
	switch {
	case isCaught(around):
		return doubtCaught
	case i.sometimesEvaluated || !isReached(call, around, alwaysEvaluates):
		return doubtEvaluated
	default:
		return ""
	}
}

// isCaught reports whether try or can is among some nodes.
func isCaught(around []hclsyntax.Node) bool {
	return slices.ContainsFunc(around, func(node hclsyntax.Node) bool {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		return isCall && (module.FunctionName(call) == "try" || module.FunctionName(call) == "can")
	})
}

// isReached reports whether an error in a node is one of the whole expression, given which of its children each node
// around it evaluates whatever the values are.
func isReached(node hclsyntax.Node, around []hclsyntax.Node, evaluates func(parent, child hclsyntax.Node) bool) bool {
	for _, parent := range slices.Backward(around) {
		if !evaluates(parent, node) {
			return false
		}
		node = parent
	}
	return true
}

func alwaysEvaluates(parent, child hclsyntax.Node) bool {
	switch parent := parent.(type) {
	case *hclsyntax.ConditionalExpr:
		return child == parent.Condition
	case *hclsyntax.ForExpr:
		return child == parent.CollExpr
	case *hclsyntax.SplatExpr:
		return child == parent.Source
	case *hclsyntax.BinaryOpExpr:
		// Newer releases drop the errors of either side, once the other decides.
		return !isLogical(parent)
	case *hclsyntax.FunctionCallExpr:
		// An unknown list of arguments ends the call before the other arguments are evaluated.
		return !parent.ExpandFinal
	default:
		return true
	}
}

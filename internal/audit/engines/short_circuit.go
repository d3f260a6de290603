package engines

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// refuseNull has the functions that conditions often call, and that fail if their first argument is null.
var refuseNull = []string{
	"alltrue", "anytrue", "cidrhost", "endswith", "keys", "length", "lookup", "lower", "startswith",
	"strcontains", "substr", "trimspace", "upper", "values",
}

func isLogical(operation *hclsyntax.BinaryOpExpr) bool {
	return operation.Op == hclsyntax.OpLogicalAnd || operation.Op == hclsyntax.OpLogicalOr
}

// needsShortCircuit reports whether the right side of && or || fails for a value that the left side tests for.
// That value is null, an empty list, or one that lacks what can tries to read.
func needsShortCircuit(operation *hclsyntax.BinaryOpExpr, config *module.Config) bool {
	if !isLogical(operation) {
		return false
	}
	// The right side of || is meant for where the left is false, and that of && for where it is true.
	facts := factsOf(operation.LHS, operation.Op == hclsyntax.OpLogicalAnd, config)
	needed := false
	module.Walk(operation.RHS, func(node hclsyntax.Node, around []hclsyntax.Node) {
		read, isRead := node.(*hclsyntax.ScopeTraversalExpr)
		if !isRead || isCaught(around) || !isReached(node, around, evaluatesBothSides) {
			return
		}
		needed = needed || slices.ContainsFunc(facts, func(f fact) bool { return f.protects(read, around) })
	})
	return needed
}

// evaluatesBothSides is alwaysEvaluates for a release in which && and || never stop early.
func evaluatesBothSides(parent, child hclsyntax.Node) bool {
	_, isOperation := parent.(*hclsyntax.BinaryOpExpr)
	return isOperation || alwaysEvaluates(parent, child)
}

// A fact is what a test has shown of a value.
type fact struct {
	subject hcl.Traversal
	kind    factKind
}

type factKind int

const (
	notNull factKind = iota
	notEmpty
	readable
)

// factsOf returns what follows if a test has the given outcome.
func factsOf(test hclsyntax.Expression, outcome bool, config *module.Config) []fact {
	switch test := test.(type) {
	case *hclsyntax.ParenthesesExpr:
		return factsOf(test.Expression, outcome, config)
	case *hclsyntax.UnaryOpExpr:
		return factsOf(test.Val, !outcome, config)
	case *hclsyntax.FunctionCallExpr:
		if subject := onlyArgument(test, "can"); subject != nil && outcome {
			return []fact{{subject, readable}}
		}
	case *hclsyntax.BinaryOpExpr:
		if !isLogical(test) {
			return factsOfComparison(test, outcome, config)
		}
		if outcome == (test.Op == hclsyntax.OpLogicalAnd) {
			return append(factsOf(test.LHS, outcome, config), factsOf(test.RHS, outcome, config)...)
		}
	}
	return nil
}

func factsOfComparison(test *hclsyntax.BinaryOpExpr, outcome bool, config *module.Config) []fact {
	left, right := test.LHS, test.RHS
	if _, isLiteral := left.(*hclsyntax.LiteralValueExpr); isLiteral {
		left, right = right, left
	}
	literal, isLiteral := right.(*hclsyntax.LiteralValueExpr)
	differs := test.Op == hclsyntax.OpEqual && !outcome ||
		outcome && (test.Op == hclsyntax.OpNotEqual || test.Op == hclsyntax.OpGreaterThan)
	if !isLiteral || !differs {
		return nil
	}
	if read, isRead := left.(*hclsyntax.ScopeTraversalExpr); isRead && literal.Val.IsNull() && canBeNull(read, config) {
		return []fact{{read.Traversal, notNull}}
	}
	if subject := onlyArgument(left, "length"); subject != nil && literal.Val.RawEquals(cty.Zero) {
		return []fact{{subject, notEmpty}}
	}
	return nil
}

// onlyArgument returns the reference in a call such as length(var.a), or nil for any other expression.
func onlyArgument(expr hclsyntax.Expression, function string) hcl.Traversal {
	call, isCall := expr.(*hclsyntax.FunctionCallExpr)
	if !isCall || module.FunctionName(call) != function || len(call.Args) != 1 {
		return nil
	}
	if read, isRead := call.Args[0].(*hclsyntax.ScopeTraversalExpr); isRead {
		return read.Traversal
	}
	return nil
}

func canBeNull(read *hclsyntax.ScopeTraversalExpr, config *module.Config) bool {
	reference, _ := module.ParseReference(read.Traversal)
	variable := config.Variables[reference.Name]
	return reference.Kind != addrs.InputValue || len(read.Traversal) > 2 || variable == nil || variable.Nullable
}

// protects reports whether a read fails unless the fact holds.
func (f fact) protects(read *hclsyntax.ScopeTraversalExpr, around []hclsyntax.Node) bool {
	if len(read.Traversal) < len(f.subject) || !slices.Equal(module.NamesOf(read.Traversal[:len(f.subject)]), module.NamesOf(f.subject)) {
		return false
	}
	if f.kind == readable || len(read.Traversal) > len(f.subject) {
		return true
	}
	// A read with nothing around it is the whole right side, which must be true or false.
	return f.kind == notNull && (len(around) == 0 || failsOnNull(around[len(around)-1], read))
}

func failsOnNull(parent, child hclsyntax.Node) bool {
	switch parent := parent.(type) {
	case *hclsyntax.BinaryOpExpr:
		return parent.Op != hclsyntax.OpEqual && parent.Op != hclsyntax.OpNotEqual
	case *hclsyntax.FunctionCallExpr:
		name := module.FunctionName(parent)
		return slices.Contains([]string{"contains", "regex", "regexall", "split"}, name) ||
			slices.Contains(refuseNull, name) && child == parent.Args[0]
	case *hclsyntax.UnaryOpExpr, *hclsyntax.IndexExpr, *hclsyntax.ForExpr, *hclsyntax.ConditionalExpr:
		return true
	default:
		return false
	}
}

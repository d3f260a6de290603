package safehcl

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// Type is a type as a variable block declares it.
type Type struct {
	// Constraint still marks which attributes are optional.
	Constraint cty.Type
	// Defaults is nil where no optional attribute has a default.
	Defaults *typeexpr.Defaults
}

// Convert applies the type's defaults to a value and converts it, as a variable of the type would, within the limits.
// An error quotes no value. It is a cty.PathError where it concerns a part of the value.
func (t Type) Convert(value cty.Value) (cty.Value, error) {
	budget := new(limits.Budget)
	filled, err := applyDefaults(budget, t.Defaults, value)
	if err != nil {
		return cty.NilVal, err
	}
	return Convert(budget, filled, t.Constraint)
}

var parsedTypes typeCache

// ParseType reads a type in Terraform's syntax. It remembers recent types, as a plan passes the same few again and again.
func ParseType(source string) (Type, error) {
	if len(source) > limits.MaxSourceBytes {
		return Type{}, fmt.Errorf("the type is %w", limits.ErrSourceSize)
	}
	if parsed, cached := parsedTypes.get(source); cached {
		return parsed, nil
	}
	budget := new(limits.Budget)
	parsed, err := parseType(budget, []byte(source))
	if err != nil {
		return Type{}, fmt.Errorf("the type is not valid %w", err)
	}
	if err := limits.CheckDepth(parsed.Constraint); err != nil {
		return Type{}, fmt.Errorf("the type is %w", err)
	}
	parsedTypes.put(source, parsed, budget.Spent())
	return parsed, nil
}

// One level of a type takes up to three brackets: object({ a = optional(...) }).
const maxTypeBrackets = 3*limits.MaxDepth + 1

// parseType returns errors of type *Error.
func parseType(budget *limits.Budget, source []byte) (Type, error) {
	tokens, _ := hclsyntax.LexExpression(source, "type", hcl.InitialPos)
	if err := checkTokens(tokens, maxTypeBrackets, nil); err != nil {
		return Type{}, err
	}
	if err := budget.Spend(float64(len(source)) + parsingSteps(tokens)); err != nil {
		return Type{}, &Error{Pos: hcl.InitialPos, Cause: err}
	}
	expr, diags := hclsyntax.ParseExpression(source, "type", hcl.InitialPos)
	if diags.HasErrors() {
		return Type{}, firstError(diags)
	}
	if err := settleDefaults(budget, expr); err != nil {
		return Type{}, err
	}
	constraint, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		return Type{}, firstError(diags)
	}
	return Type{Constraint: constraint, Defaults: defaults}, nil
}

// settleDefaults replaces each default by its converted value, since typeexpr would work that out without bounds.
func settleDefaults(budget *limits.Budget, expr hclsyntax.Expression) error {
	written := map[*hclsyntax.FunctionCallExpr]hclsyntax.Expression{}
	var calls []*hclsyntax.FunctionCallExpr
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "optional" && len(call.Args) == 2 {
			calls, written[call] = append(calls, call), call.Args[1]
			call.Args = call.Args[:1]
		}
		return nil
	})

	// No call has its default while the types are read, so an outer one does not convert the inner ones again.
	settled := make([]hclsyntax.Expression, len(calls))
	for i, call := range calls {
		value, err := settleDefault(budget, call.Args[0], written[call])
		if err != nil {
			return err
		}
		settled[i] = &hclsyntax.LiteralValueExpr{Val: value, SrcRange: written[call].Range()}
	}
	for i, call := range calls {
		call.Args = append(call.Args, settled[i])
	}
	return nil
}

func settleDefault(budget *limits.Budget, typeExpr, defaultExpr hclsyntax.Expression) (cty.Value, error) {
	if err := budget.Spend(float64(typeExpr.Range().End.Byte - typeExpr.Range().Start.Byte)); err != nil {
		return cty.NilVal, &Error{Pos: typeExpr.Range().Start, Cause: err}
	}
	ty, diags := typeexpr.TypeConstraint(typeExpr)
	if diags.HasErrors() {
		return cty.NilVal, firstError(diags)
	}
	value, err := Evaluate(budget, defaultExpr, nil, nil)
	if err != nil {
		return cty.NilVal, err
	}
	if value, err = Convert(budget, value, ty); err != nil {
		return cty.NilVal, &Error{Pos: defaultExpr.Range().Start, Cause: fmt.Errorf("the default does not fit the attribute's type: %w", WithPath(err))}
	}
	return value, nil
}

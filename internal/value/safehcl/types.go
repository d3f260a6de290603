package safehcl

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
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
	filled, err := applyDefaults(t.Defaults, value, nil)
	if err != nil {
		return cty.NilVal, err
	}
	return Convert(filled, t.Constraint)
}

var parsedTypes = cache.Cache[string, Type]{MaxSize: limits.MaxSourceBytes}

// ParseType reads a type in Terraform's syntax. It remembers recent types, as a plan passes the same few again and again.
func ParseType(source string) (Type, error) {
	if len(source) > limits.MaxSourceBytes {
		return Type{}, fmt.Errorf("the type is %w", limits.ErrSourceSize)
	}
	return parsedTypes.GetSized(source, len(source), func() (Type, error) {
		parsed, err := parseType([]byte(source))
		if err != nil {
			return Type{}, fmt.Errorf("the type is not valid %w", err)
		}
		if err := limits.CheckDepth(parsed.Constraint); err != nil {
			return Type{}, fmt.Errorf("the type is %w", err)
		}
		return parsed, nil
	})
}

// One level of a type takes up to three brackets: object({ a = optional(...) }).
const maxTypeBrackets = 3*limits.MaxDepth + 1

// parseType returns errors of type *Error.
func parseType(source []byte) (Type, error) {
	tokens, _ := hclsyntax.LexExpression(source, "type", hcl.InitialPos)
	if err := checkTokens(tokens, maxTypeBrackets, nil); err != nil {
		return Type{}, err
	}
	expr, diags := hclsyntax.ParseExpression(source, "type", hcl.InitialPos)
	if diags.HasErrors() {
		return Type{}, firstError(diags)
	}
	// A variable block takes these two keywords alone, but not inside another type.
	switch hcl.ExprAsKeyword(expr) {
	case "list":
		return Type{Constraint: cty.List(cty.DynamicPseudoType)}, nil
	case "map":
		return Type{Constraint: cty.Map(cty.DynamicPseudoType)}, nil
	}
	if err := convertDefaults(expr); err != nil {
		return Type{}, err
	}
	constraint, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		return Type{}, firstError(diags)
	}
	return Type{Constraint: constraint, Defaults: defaults}, nil
}

// convertDefaults replaces each default by its converted value, since typeexpr would work that out without bounds.
func convertDefaults(expr hclsyntax.Expression) error {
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
	converted := make([]hclsyntax.Expression, len(calls))
	for i, call := range calls {
		value, err := convertDefault(call.Args[0], written[call])
		if err != nil {
			return err
		}
		converted[i] = &hclsyntax.LiteralValueExpr{Val: value, SrcRange: written[call].Range()}
	}
	for i, call := range calls {
		call.Args = append(call.Args, converted[i])
	}
	return nil
}

func convertDefault(typeExpr, defaultExpr hclsyntax.Expression) (cty.Value, error) {
	ty, diags := typeexpr.TypeConstraint(typeExpr)
	if diags.HasErrors() {
		return cty.NilVal, firstError(diags)
	}
	value, err := Evaluate(defaultExpr, nil, nil)
	if err != nil {
		return cty.NilVal, err
	}
	if value, err = Convert(value, ty); err != nil {
		return cty.NilVal, &Error{
			Pos:   defaultExpr.Range().Start,
			Cause: fmt.Errorf("the default does not fit the attribute's type: %w", WithPath(err)),
		}
	}
	return value, nil
}

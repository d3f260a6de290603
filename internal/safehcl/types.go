// Package safehcl parses HCL that arrives as a string, within guard's limits.
package safehcl

import (
	"fmt"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/limits"
)

// Type is a type as a variable block declares it.
type Type struct {
	// Constraint still marks which attributes are optional.
	Constraint cty.Type
	// Defaults is nil where no optional attribute has a default.
	Defaults *typeexpr.Defaults
}

var parsedTypes sync.Map

// ParseType reads a type in Terraform's syntax. Each text is parsed once in a process.
func ParseType(source string) (Type, error) {
	parse, _ := parsedTypes.LoadOrStore(source, sync.OnceValues(func() (Type, error) { return parseType(source) }))
	return parse.(func() (Type, error))()
}

func parseType(source string) (Type, error) {
	if len(source) > limits.MaxSourceBytes {
		return Type{}, fmt.Errorf("the type is %w", limits.ErrSourceSize)
	}
	expr, diags := hclsyntax.ParseExpression([]byte(source), "type", hcl.InitialPos)
	if diags.HasErrors() {
		return Type{}, invalidType(diags)
	}
	constraint, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		return Type{}, invalidType(diags)
	}
	return Type{Constraint: constraint, Defaults: defaults}, nil
}

func invalidType(diags hcl.Diagnostics) error {
	first := diags[0]
	return fmt.Errorf("the type is not valid at line %d, column %d: %s", first.Subject.Start.Line, first.Subject.Start.Column, first.Detail)
}

package module

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
)

// A Variable is a variable block.
type Variable struct {
	// Block.Conditions has the validation rules.
	Block

	Name string
	// Type is the type expression in native syntax, with its optional defaults. It is empty where none is declared.
	Type string
	// Required is whether it has no default.
	Required             bool
	Ephemeral, Sensitive bool
	// Nullable is false where a null from the caller gives way to the default.
	Nullable bool
	// HasUnreadableType is set where Type is none that guard knows: a mistake, or one from a newer release.
	HasUnreadableType bool

	constraint cty.Type
	defaults   *typeexpr.Defaults
}

func (c *Config) addVariable(f *File, block *hcl.Block) hcl.Diagnostics {
	name := block.Labels[0]
	variable, diags := declare(c.Variables, name, &Variable{Block: Block{Range: block.DefRange}, Name: name}, f, block)
	variable.define(f, block)

	variable.Ephemeral, variable.Sensitive = variable.IsOn("ephemeral"), variable.IsOn("sensitive")
	variable.Required = variable.Arguments["default"] == nil
	variable.Nullable = variable.Arguments["nullable"].Literal() != "false"

	var defaults *typeexpr.Defaults
	variable.constraint = cty.DynamicPseudoType
	if argument := variable.Arguments["type"]; argument != nil {
		variable.Type = argument.File.typeText(argument.Expr)
		variable.constraint, defaults = parseConstraint(variable.Type, argument.Expr)
		variable.HasUnreadableType = variable.constraint == cty.DynamicPseudoType && hcl.ExprAsKeyword(argument.Expr) != "any"
	}
	// The engines take the type from an override file, but keep the defaults of the type that it replaces.
	if !f.Override {
		variable.defaults = defaults
	}
	return diags
}

// Constraint returns the variable's type and the defaults of its optional attributes, which can be nil.
// It returns cty.DynamicPseudoType where no valid type is declared.
func (v *Variable) Constraint() (cty.Type, *typeexpr.Defaults) { return v.constraint, v.defaults }

func parseConstraint(text string, expr hcl.Expression) (cty.Type, *typeexpr.Defaults) {
	switch text {
	case "list(any)":
		return cty.List(cty.DynamicPseudoType), nil
	case "map(any)":
		return cty.Map(cty.DynamicPseudoType), nil
	}
	if ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr); !diags.HasErrors() {
		return ty, defaults
	}
	return cty.DynamicPseudoType, nil
}

func (f *File) typeText(expr hcl.Expression) string {
	text := f.text(expr)
	if f.JSON {
		text = cmp.Or(strings.TrimSpace(PlainString(expr)), text)
	}
	// Only a variable block takes these two without an element type.
	if text == "list" || text == "map" {
		return text + "(any)"
	}
	return text
}

// TakesText reports whether the engines take the text of -var or TF_VAR_ as a string. Otherwise they parse it.
func (v *Variable) TakesText() bool {
	ty, _ := v.Constraint()
	return v.Type == "" || v.HasUnreadableType || ty.IsPrimitiveType()
}

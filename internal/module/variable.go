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
	// Block holds the validation rules.
	Block

	Name string
	// Type is the type expression in native syntax, with its optional defaults. It is empty where none is declared.
	Type string
	// Required is whether it has no default.
	Required             bool
	Ephemeral, Sensitive bool
	// Nullable is false where a null from the caller gives way to the default.
	Nullable bool
}

func (c *Config) addVariable(f *File, block *hcl.Block) hcl.Diagnostics {
	name := block.Labels[0]
	variable, diags := declare(c.Variables, name,
		&Variable{Block: Block{Range: block.DefRange}, Name: name, Required: true, Nullable: true}, f, block)
	items := variable.define(f, block)
	variable.merge(f, only(items, "validation"))
	for _, argument := range items {
		if argument.expr == nil {
			continue
		}
		switch argument.name {
		case "type":
			variable.Type = f.typeText(argument.expr)
		case "default":
			variable.Required = false
		case "ephemeral":
			variable.Ephemeral = !isFalse(argument.expr)
		case "sensitive":
			variable.Sensitive = !isFalse(argument.expr)
		case "nullable":
			variable.Nullable = !isFalse(argument.expr)
		}
	}
	return diags
}

func isFalse(expr hcl.Expression) bool {
	text, _ := literalString(expr)
	return text == "false"
}

// Constraint returns the variable's type and the defaults of its optional attributes, which can be nil.
// It returns cty.DynamicPseudoType where no valid type is declared.
func (v *Variable) Constraint() (cty.Type, *typeexpr.Defaults) {
	switch argument := v.Arguments["type"]; {
	case argument == nil:
	case v.Type == "list(any)":
		return cty.List(cty.DynamicPseudoType), nil
	case v.Type == "map(any)":
		return cty.Map(cty.DynamicPseudoType), nil
	default:
		if ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(argument.Expr); !diags.HasErrors() {
			return ty, defaults
		}
	}
	return cty.DynamicPseudoType, nil
}

func (f *File) typeText(expr hcl.Expression) string {
	text := f.text(expr)
	if f.JSON {
		text = cmp.Or(strings.TrimSpace(jsonString(expr)), text)
	}
	// Only a variable block takes these two without an element type.
	if text == "list" || text == "map" {
		return text + "(any)"
	}
	return text
}

package module

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// A Variable is a variable block.
type Variable struct {
	// Block holds the validation rules.
	Block

	Name string
	// Type is the type expression in native syntax, with its optional defaults. It is empty where none is declared.
	Type string
	// Required is whether it has no default.
	Required bool
	// Default is the default's expression, where it is fit to be shown.
	Default   string
	Ephemeral bool
}

func (c *Config) addVariable(f *file, block *hcl.Block) hcl.Diagnostics {
	name := block.Labels[0]
	variable, diags := declare(c.Variables, name, &Variable{Block: Block{Range: block.DefRange}, Name: name, Required: true}, f, block)
	items := f.items(block.Body)
	variable.merge(f, only(items, "validation"))
	for _, argument := range items {
		if argument.expr == nil {
			continue
		}
		switch argument.name {
		case "type":
			variable.Type = f.typeText(argument.expr)
		case "default":
			variable.Required, variable.Default = false, f.showable(argument.expr)
		case "ephemeral":
			text, _ := literalString(argument.expr)
			variable.Ephemeral = text != "false"
		}
	}
	return diags
}

func (f *file) typeText(expr hcl.Expression) string {
	text := f.text(expr)
	if f.json {
		text = cmp.Or(strings.TrimSpace(jsonString(expr)), text)
	}
	// Only a variable block takes these two without an element type.
	if text == "list" || text == "map" {
		return text + "(any)"
	}
	return text
}

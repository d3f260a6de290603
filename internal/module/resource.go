package module

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Resource is a resource, data or ephemeral block.
type Resource struct {
	Block

	Repetition Repetition
	Provider   ProviderName
}

// Repetition is how many instances a block can have, as far as its text shows.
type Repetition int

const (
	// Single has neither count nor for_each.
	Single Repetition = iota
	// AtMostOne has a count such as var.create ? 1 : 0.
	AtMostOne
	// Many has any other count, or for_each.
	Many
)

func (c *Config) addResource(f *file, block *hcl.Block, kind Kind) hcl.Diagnostics {
	impliedProvider, _, _ := strings.Cut(block.Labels[0], "_")
	fresh := &Resource{Block: Block{Range: block.DefRange}, Provider: ProviderName{Local: impliedProvider}}
	resource, diags := declare(c.Resources, Symbol{kind, block.Labels[0] + "." + block.Labels[1]}, fresh, f, block)

	items := f.items(block.Body)
	resource.merge(f, without(items, "provider", "lifecycle"))
	for _, meta := range items {
		switch {
		case meta.name == "lifecycle" && !f.override:
			resource.merge(f, only(f.nested(meta), "precondition", "postcondition", "replace_triggered_by"))
		case meta.expr == nil:
		case meta.name == "provider":
			resource.Provider = providerName(meta.expr)
		case meta.name == "count" || meta.name == "for_each":
			resource.Repetition = f.repetition(meta)
		}
	}
	return diags
}

func (f *file) repetition(argument item) Repetition {
	expr := argument.expr
	if f.json && jsonString(expr) != "" {
		expr, _ = hclsyntax.ParseTemplate([]byte(jsonString(expr)), "", hcl.InitialPos)
	}
	if argument.name == "count" && atMostOne(expr) {
		return AtMostOne
	}
	return Many
}

func atMostOne(count hcl.Expression) bool {
	switch count := count.(type) {
	case *hclsyntax.ConditionalExpr:
		return atMostOne(count.TrueResult) && atMostOne(count.FalseResult)
	case *hclsyntax.ParenthesesExpr:
		return atMostOne(count.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return atMostOne(count.Wrapped)
	}
	text, _ := literalString(count)
	return text == "0" || text == "1"
}

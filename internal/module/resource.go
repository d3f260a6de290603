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
	// CreateBeforeDestroy is the block's own setting. The engines also force it on whatever such a resource depends on.
	CreateBeforeDestroy bool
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

func (c *Config) addResource(f *File, block *hcl.Block, kind Kind) hcl.Diagnostics {
	impliedProvider, _, _ := strings.Cut(block.Labels[0], "_")
	fresh := &Resource{Block: Block{Range: block.DefRange}, Provider: ProviderName{Local: impliedProvider}}
	resource, diags := declare(c.Resources, Symbol{kind, block.Labels[0] + "." + block.Labels[1]}, fresh, f, block)

	items := resource.define(f, block)
	resource.merge(f, without(items, "provider", "lifecycle"))
	for _, meta := range items {
		switch {
		case meta.name == "lifecycle":
			resource.addLifecycle(f, f.nested(meta))
		case meta.expr == nil:
		case meta.name == "provider":
			resource.Provider = providerName(meta.expr)
		case meta.name == "count" || meta.name == "for_each":
			resource.Repetition = f.repetition(meta)
		}
	}
	return diags
}

func (r *Resource) addLifecycle(f *File, items []item) {
	if !f.Override {
		r.merge(f, only(items, "precondition", "postcondition", "replace_triggered_by"))
	}
	for _, setting := range only(items, "create_before_destroy") {
		if setting.expr != nil {
			text, _ := literalString(setting.expr)
			r.CreateBeforeDestroy = text == "true"
		}
	}
}

func (f *File) repetition(argument item) Repetition {
	expr := argument.expr
	if f.JSON && jsonString(expr) != "" {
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

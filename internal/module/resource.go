package module

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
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

func (c *Config) addResource(f *File, block *hcl.Block, kind addrs.Kind) hcl.Diagnostics {
	fresh := &Resource{Block: Block{Range: block.DefRange}}
	resource, diags := declare(c.Resources, addrs.Symbol{Kind: kind, Name: block.Labels[0] + "." + block.Labels[1]}, fresh, f, block)

	resource.define(f, block)
	resource.Provider, resource.Repetition = resource.providerFor(block.Labels[0]), resource.repetition()
	resource.CreateBeforeDestroy = resource.Argument("lifecycle", "create_before_destroy").Literal() == "true"
	return diags
}

// asResource returns a data block inside a check block as one of its own. It must have both its labels.
func (n *Nested) asResource() *Resource {
	return &Resource{Block: Block{Body: n.Body, Range: n.Range}, Provider: n.providerFor(n.Labels[0])}
}

// providerFor returns the provider that the body of a resource names, or else the one that its type implies.
func (b *Body) providerFor(resourceType string) ProviderName {
	if provider := b.Arguments["provider"]; provider != nil {
		return ProviderNameIn(provider.Expr)
	}
	implied, _, _ := strings.Cut(resourceType, "_")
	return ProviderName{Local: implied}
}

func (b *Block) repetition() Repetition {
	count := b.Arguments["count"]
	switch {
	case count != nil && atMostOne(Syntax(count.Expr)):
		return AtMostOne
	case count != nil || b.Arguments["for_each"] != nil:
		return Many
	}
	return Single
}

func atMostOne(count hcl.Expression) bool {
	switch count := count.(type) {
	case *hclsyntax.ConditionalExpr:
		return atMostOne(count.TrueResult) && atMostOne(count.FalseResult)
	case *hclsyntax.ParenthesesExpr:
		return atMostOne(count.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return atMostOne(count.Wrapped)
	case *hclsyntax.LiteralValueExpr:
		// Nearly every count has these two, and it is slow to turn a number into text.
		if count.Val.RawEquals(cty.Zero) || count.Val.RawEquals(cty.NumberIntVal(1)) {
			return true
		}
	}
	text, _ := literalString(count)
	return text == "0" || text == "1"
}

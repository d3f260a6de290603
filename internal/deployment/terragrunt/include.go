package terragrunt

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An include is a file that an include block names.
type include struct {
	*config

	label            string
	isMerged, isDeep bool
}

// includes returns the files that this one includes, in the order of its blocks.
func (c *config) includes() []include {
	if c.top != c || c.hasIncluded {
		return c.included
	}
	c.hasIncluded = true
	for _, block := range c.ownBlocks("include") {
		strategy := block.get("merge_strategy")
		c.included = append(c.included, include{
			config: c.openIncluded(block), label: block.label(), isMerged: !is(strategy, "no_merge"), isDeep: is(strategy, "deep"),
		})
	}
	return c.included
}

func (c *config) openIncluded(block *block) *config {
	at := block.rangeOf("path")
	unreadable := func(path string) *config {
		included := c.empty(path, c)
		included.unreadable = eval.Unknown("an included file", "guard cannot read", at)
		return included
	}
	path, isKnown := text(block.get("path"))
	if !isKnown || !block.get("merge_strategy").IsKnown() {
		c.undecidedBy(block.object(), at, "which file is included", "What it sets is not checked.")
		return unreadable("")
	}
	included := c.open(module.Absolute(c.base(), path), c, at)
	further := included.ownBlocks("include")
	if len(further) == 0 {
		return included
	}
	found := diag.Errorf(CodeCycle, "%s is included, and has an include block itself\n"+
		"Terragrunt allows only one level of includes. Include each file directly, or read it with read_terragrunt_config.",
		filepath.Base(included.path)).At(at)
	found.Trace = []diag.Step{{Address: "include", Range: at}, {Address: "include", Range: further[0].TypeRange}}
	if included.path == c.path {
		found.Summary, found.Trace = filepath.Base(c.path)+" includes itself", nil
	}
	c.problems = append(c.problems, errorIf(block.get("path").Basis() == 0, found))
	return unreadable(included.path)
}

// errorIf makes a cycle a warning unless every plan must meet it.
func errorIf(isCertain bool, found diag.Diagnostic) diag.Diagnostic {
	if !isCertain {
		found.Severity = diag.Warning
	}
	return found
}

// layers returns the files that are merged, and last the file itself. A later one wins.
func (c *config) layers() []include {
	merged := slices.DeleteFunc(slices.Clone(c.includes()), func(included include) bool { return !included.isMerged })
	return append(merged, include{config: c})
}

// gap returns the unknown value of a layer that guard cannot read, or nil if it has them all.
func (c *config) gap() *eval.Value {
	for _, layer := range c.layers() {
		if layer.unreadable != nil {
			return layer.unreadable
		}
	}
	return nil
}

// A block is one of a file, over the one that it is merged with.
type block struct {
	*hclsyntax.Block

	in *config
	// under gives the attributes that this one lacks. It can be nil.
	under *block
}

func (c *config) ownBlocks(blockType string) []*block { return c.blocksIn(c.body, blockType) }

func (c *config) blocksIn(body *hclsyntax.Body, blockType string) []*block {
	var found []*block
	for _, written := range body.Blocks {
		if written.Type == blockType {
			found = append(found, &block{Block: written, in: c})
		}
	}
	return found
}

// blocks returns those of a type in all layers. One with the label of an earlier one takes its place, and keeps that
// one's other attributes only after a deep merge. A terraform block always keeps them.
func (c *config) blocks(blockType string) []*block {
	var merged []*block
	for _, layer := range slices.Backward(c.layers()) {
		lower := layer.ownBlocks(blockType)
		for _, upper := range merged {
			i := slices.IndexFunc(lower, func(one *block) bool { return one.label() == upper.label() })
			if i < 0 {
				lower = append(lower, upper)
				continue
			}
			if layer.isDeep || blockType == "terraform" {
				last := upper
				for last.under != nil {
					last = last.under
				}
				last.under = lower[i]
			}
			lower[i] = upper
		}
		merged = lower
	}
	return merged
}

// single is blocks for a type with no label. It returns nil if there is none, which the methods of a block accept.
func (c *config) single(blockType string) *block {
	return cmp.Or(c.blocks(blockType)...)
}

func (b *block) label() string {
	if len(b.Labels) == 0 {
		return ""
	}
	return b.Labels[0]
}

// setting returns the block that sets an attribute, or nil.
func (b *block) setting(attribute string) *block {
	for b != nil && b.Body.Attributes[attribute] == nil {
		b = b.under
	}
	return b
}

// get returns the value of an attribute, which is null if it is not set.
func (b *block) get(attribute string) *eval.Value {
	if b = b.setting(attribute); b == nil {
		return null()
	}
	return b.in.evaluate(b.Body.Attributes[attribute])
}

// rangeOf returns the place of an attribute, or that of the block if it is not set.
func (b *block) rangeOf(attribute string) hcl.Range {
	if setter := b.setting(attribute); setter != nil {
		return setter.Body.Attributes[attribute].NameRange
	}
	return b.TypeRange
}

// object returns all attributes.
func (b *block) object() *eval.Value {
	attributes := map[string]*eval.Value{}
	for layer := b; layer != nil; layer = layer.under {
		for _, attribute := range slices.Sorted(maps.Keys(layer.Body.Attributes)) {
			attributes[attribute] = b.get(attribute)
		}
	}
	return eval.Object(attributes)
}

// nested returns the blocks of a type inside it. One with the label of an earlier one takes its place.
func (b *block) nested(blockType string) []*block {
	if b == nil {
		return nil
	}
	found := b.under.nested(blockType)
	for _, own := range b.in.blocksIn(b.Body, blockType) {
		if i := slices.IndexFunc(found, func(one *block) bool { return one.label() == own.label() }); i >= 0 {
			found[i] = own
		} else {
			found = append(found, own)
		}
	}
	return found
}

// attribute returns one at the top level of the last layer that sets it, or null.
func (c *config) attribute(name string) *eval.Value {
	for _, layer := range slices.Backward(c.layers()) {
		if written := layer.body.Attributes[name]; written != nil {
			return layer.evaluate(written)
		}
	}
	return null()
}

package blocks

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// resources checks resources and module blocks as the override files leave them.
func (c *checker) resources() {
	for _, block := range c.mod.Config.Blocks() {
		if enabled := block.Enabled(); enabled != nil && (block.Arguments["count"] != nil || block.Arguments["for_each"] != nil) {
			c.refuse(enabled.NameRange, "The block has enabled beside count or for_each\nKeep one.")
		}
		if len(block.Definitions) > 0 && block.Definitions[0].Type != "provider" {
			c.dynamicBlocks(&block.Body)
			c.destroyProvisioners(&block.Body)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.mod.Config.Calls)) {
		call := c.mod.Config.Calls[name]
		if call.Version.Text != "" && call.Source.Literal && module.IsLocal(call.Source.Text) && call.Version.Literal {
			c.refuse(call.RangeOf("version"), "A local module has no version\nOnly one from a registry does. Remove the argument.")
		}
	}
	for _, other := range c.mod.Config.Other {
		for _, provisioner := range other.Blocks("provisioner") {
			if !runsOnDestroy(provisioner) {
				c.refuse(provisioner.Range, "A removed block has only provisioners for destroying\nAdd when = destroy.")
			}
		}
	}
	for _, entry := range c.mod.Config.RequiredProviders() {
		c.requirement(entry)
	}
}

func (c *checker) dynamicBlocks(body *module.Body) {
	for _, nested := range body.Nested {
		// Only a content block gives a dynamic block its arguments.
		if nested.Dynamic != nil && !nested.IsGuess && (nested.Dynamic.ForEach == nil || nested.Arguments == nil) {
			c.refuse(nested.Range, "A dynamic block needs for_each and a content block\nAdd what is missing.")
		}
		c.dynamicBlocks(&nested.Body)
	}
}

func runsOnDestroy(provisioner *module.Nested) bool {
	when := provisioner.Arguments["when"]
	return when != nil && hcl.ExprAsKeyword(module.Unquoted(when.Expr)) == "destroy"
}

func (c *checker) destroyProvisioners(resource *module.Body) {
	running := slices.DeleteFunc(resource.Blocks("provisioner"), func(one *module.Nested) bool { return !runsOnDestroy(one) })
	if len(running) == 0 {
		return
	}
	for _, block := range append(running, resource.Blocks("connection")...) {
		for _, argument := range block.AllArguments() {
			readsValue := slices.ContainsFunc(argument.BuiltIn, func(read hcl.Traversal) bool { return module.BuiltInName(read) == "each.value" })
			if len(argument.References) > 0 || readsValue {
				c.refuse(argument.NameRange, "A provisioner for destroying reads another object\nIt and its connection can read "+
					"only self, count.index and each.key. Keep the value in an argument of the resource.")
			}
		}
	}
}

// requirement checks one entry of required_providers.
func (c *checker) requirement(entry *module.Argument) {
	pairs, problems := hcl.ExprMap(entry.Expr)
	if problems.HasErrors() {
		c.constraint(entry.NameRange, entry.Expr)
	}
	for _, pair := range pairs {
		switch key := module.LiteralText(pair.Key); key {
		case "version":
			c.constraint(pair.Key.Range(), pair.Value)
		case "configuration_aliases", "source", "//":
		default:
			c.unsupportedAmong(pair.Key.Range(), key, "configuration_aliases", "source", "version")
		}
	}
}

// removals reports the removed blocks whose object is still declared.
func (c *checker) removals() {
	for _, removed := range c.mod.Config.OtherBlocks("removed") {
		if removed.Arguments["from"] == nil {
			continue
		}
		from, in := addressOf(removed.Arguments["from"].Expr), c.mod
		for i := 0; i < len(from)-1 && in != nil; i++ {
			in = in.Called(from[i])
		}
		if from != nil && in != nil && from.String() == from.Block() && from.Last().Kind != addrs.Data && in.Config.Block(from.Last().Symbol) != nil {
			c.refuse(removed.Range, "%s is removed, and still declared\nDelete its block, or this one.", from)
		}
	}
}

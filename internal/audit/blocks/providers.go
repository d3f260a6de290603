package blocks

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/values"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// providers checks that each alias which the module uses is there, and that it gives its calls the providers they need.
func (c *checker) providers() {
	config := c.mod.Config
	for _, kind := range []addrs.Kind{addrs.Managed, addrs.Data, addrs.Ephemeral} {
		for _, symbol := range config.Symbols(kind) {
			c.alias(config.Resources[symbol].Provider, config.Resources[symbol].RangeOf("provider"))
		}
	}
	for _, symbol := range config.Symbols(addrs.ModuleCall) {
		call := config.Calls[symbol.Name]
		for _, inside := range module.SortedProviders(call.Providers) {
			c.alias(call.Providers[inside], call.RangeOf("providers"))
		}
	}
	for _, child := range c.mod.Children {
		c.providersOf(child)
	}
}

func (c *checker) alias(name module.ProviderName, at hcl.Range) {
	found := c.mod.Provider(name)
	// One that the module expects is the concern of its caller, also where that is not part of this audit.
	if name.Alias == "" || found.Module != c.mod || found.Block != nil || slices.Contains(expectedBy(c.mod.Config), name) {
		return
	}
	aliases := lists.Map(append(module.SortedProviders(c.mod.Config.Providers), expectedBy(c.mod.Config)...), module.ProviderName.String)
	remedy := cmp.Or(diag.DidYouMean(name.String(), aliases), "Add a provider block with this alias, or pass one in the module block.")
	undeclared := diag.Errorf(values.CodeUnknownReference, "The provider %s is not declared\n%s", name, remedy).At(at)
	undeclared.Group = diag.Group{Key: c.mod.Config.Dir + " " + undeclared.Summary, Describe: rule.CountUses}
	c.add(undeclared)
}

// expectedBy returns the configuration_aliases of a module.
func expectedBy(config *module.Config) []module.ProviderName {
	var names []module.ProviderName
	for _, entry := range config.RequiredProviders() {
		if list := entry.Attribute("configuration_aliases"); list != nil {
			aliases, _ := hcl.ExprList(list)
			names = append(names, lists.Map(aliases, module.ProviderNameIn)...)
		}
	}
	return names
}

func (c *checker) providersOf(child *module.Module) {
	call, at := child.Call, child.Call.RangeOf("providers")
	for _, name := range expectedBy(child.Config) {
		if _, isPassed := call.Providers[name]; !isPassed && !isConfigured(child.Config.Providers[name]) {
			c.refuse(at, "module.%s needs the provider %s\nIt lists that in configuration_aliases. Pass one with the argument providers.",
				call.Name, name)
		}
	}
	for _, inside := range module.SortedProviders(call.Providers) {
		outside := call.Providers[inside]
		if isConfigured(child.Config.Providers[inside]) {
			c.refuse(at, "module.%s configures the provider %s itself\nSo it cannot be given one. Remove the entry.", call.Name, inside)
		}
		wanted, given := child.Config.ProviderSources[inside.Local], c.mod.Config.ProviderSources[outside.Local]
		// A name without a source can stand for a provider that is built in, and a computed source for any.
		const builtIn = "hashicorp/terraform"
		if wanted != "" && given != "" && wanted != builtIn && given != builtIn &&
			len(child.Config.ComputedSources)+len(c.mod.Config.ComputedSources) == 0 &&
			module.WithoutRegistry(child.Config.ProviderSource(inside.Local)) != module.WithoutRegistry(c.mod.Config.ProviderSource(outside.Local)) {
			c.refuse(at, "%s is another provider than %s in module.%s\nGive them the same source in required_providers.",
				outside, inside, call.Name)
		}
	}
	limiting := cmp.Or(call.Arguments["count"], call.Arguments["for_each"], call.Arguments["depends_on"])
	if limiting == nil {
		return
	}
	// An empty depends_on counts as none.
	if entries, notAList := hcl.ExprList(limiting.Expr); limiting.Name == "depends_on" && (notAList.HasErrors() || len(entries) == 0) {
		return
	}
	if own := configuring(child); own != nil {
		c.refuse(limiting.NameRange, "module.%s cannot have %s\n%s has a provider block of its own. "+
			"Move that to the root module, and pass it in.", call.Name, limiting.Name, own.Address)
	}
}

// isConfigured reports whether a provider block, which can be nil, sets anything. An empty one only stands for the caller's.
func isConfigured(block *module.Block) bool {
	return block != nil && (len(block.Nested) > 0 || slices.ContainsFunc(block.SortedArguments(), func(set *module.Argument) bool {
		return set.Name != "alias" && set.Name != "for_each"
	}))
}

// configuring returns the first module in or below one that configures a provider, or nil.
func configuring(mod *module.Module) *module.Module {
	if slices.ContainsFunc(slices.Collect(maps.Values(mod.Config.Providers)), isConfigured) {
		return mod
	}
	for _, child := range mod.Children {
		if found := configuring(child); found != nil {
			return found
		}
	}
	return nil
}

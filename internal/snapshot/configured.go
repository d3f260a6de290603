package snapshot

import (
	"path"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A configuredSource has the resources of a snapshot that is taken from the configuration.
type configuredSource struct{ resources map[*eval.Instance]*Resource }

// configured is the origin of a resource that guard has worked out by itself.
type configured struct {
	*configuredSource

	instance *eval.Instance
	config   *module.Resource
	symbol   addrs.Symbol
}

func (s *configuredSource) newResource(instance *eval.Instance, symbol addrs.Symbol) *Resource {
	config := instance.Scope.Module.Config
	block := config.Resources[symbol]
	r := &Resource{
		At: instance.At(symbol), Provider: module.WithoutRegistry(config.ProviderSource(block.Provider.Local)),
		Actions: tfjson.Actions{tfjson.ActionCreate}, origin: configured{s, instance, block, symbol},
		isImported: instance.Scope.IsImported(symbol), isUnplanned: true,
	}
	if r.Address, r.Cloud = r.At.String(), cloudOf(r.Provider); r.IsData() {
		r.Actions = tfjson.Actions{tfjson.ActionRead}
	}
	s.resources[instance] = r
	return r
}

func (c configured) Value() cty.Value { return c.instance.Body(&c.config.Body).Value }

// attribute fills in an argument that is not set as the provider would. All of a data source is unknown, since its
// arguments only say what to look for.
func (c configured) attribute(name string) cty.Value {
	if c.symbol.Kind == addrs.Data {
		return cty.DynamicVal
	}
	value := cty.NullVal(cty.DynamicPseudoType)
	if c.config.Arguments[name] != nil || len(c.config.Blocks(name)) > 0 {
		value = c.instance.Setting(&c.config.Body, name).Value
	}
	if !value.IsNull() {
		return value
	}
	switch unset := facts.UnsetOf(c.symbol.Type(), name); {
	case unset.Default != "":
		return cty.StringVal(unset.Default)
	case unset.IsInherited:
		return c.instance.Scope.ProviderSetting(c.config.Provider, name).Value
	case unset.IsComputed:
		return cty.DynamicVal
	}
	return value
}

func (c configured) IsDeclared() bool { return true }

// sets leaves out dynamic blocks, as a plan has no record of those.
func (c configured) sets(name string) bool {
	isWritten := func(nested *module.Nested) bool { return nested.Dynamic == nil }
	return c.config.Arguments[name] != nil || slices.ContainsFunc(c.config.Blocks(name), isWritten)
}

func (c configured) Source() (*eval.Instance, *module.Resource) { return c.instance, c.config }

func (c configured) block() *module.Resource { return c.config }

func (c configured) Agrees(string) bool { return true }

func (c configured) owner(attribute eval.Attribute) *Resource { return c.resources[attribute.Instance] }

func (c configured) ProviderBlock() ProviderBlock {
	found := c.instance.Scope.Module.Provider(c.config.Provider)
	source := found.Module.Config.ProviderSource(found.Name.Local)
	// google and google-beta are configured apart.
	provider, block := ProviderBlock{Account: path.Join(found.Module.Address, path.Base(source), found.Name.Alias)}, found.Block
	if block == nil {
		return provider
	}
	if block.Arguments["for_each"] != nil {
		return ProviderBlock{}
	}
	provider.Region = regionIn(c.instance.Scope.ProviderSetting(c.config.Provider, "region").Value)
	for _, setting := range serviceSettings {
		if block.Arguments[setting] != nil || len(block.Blocks(setting)) > 0 {
			provider.Service = provider.Account
		}
	}
	return provider
}

// regionIn returns the text of a provider block's region, or "" if that is unknown, not set or a secret.
func regionIn(region cty.Value) string {
	if text, _ := eval.Text(region); !region.IsMarked() && region.Type() == cty.String {
		return text
	}
	return ""
}

package module

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// A ProviderName is how one module refers to a provider configuration, such as aws or aws.west.
type ProviderName struct{ Local, Alias string }

func (n ProviderName) String() string { return strings.TrimSuffix(n.Local+"."+n.Alias, ".") }

// SortedProviders returns the keys of a map, by name and then by alias.
func SortedProviders[T any](declared map[ProviderName]T) []ProviderName {
	return slices.SortedFunc(maps.Keys(declared), func(a, b ProviderName) int {
		return cmp.Or(cmp.Compare(a.Local, b.Local), cmp.Compare(a.Alias, b.Alias))
	})
}

// ProviderSource returns the source address that a local name stands for, in lower case.
func (c *Config) ProviderSource(local string) string {
	source, declared := c.ProviderSources[local]
	switch {
	case !declared:
		return "hashicorp/" + local
	case !strings.Contains(source, "/"):
		return "hashicorp/" + source
	}
	return source
}

// A ProviderConfig is the provider configuration that a name in some module stands for.
type ProviderConfig struct {
	// Module has the provider block, and calls it Name. Where there is no block, they are where the search has ended,
	// which for a default configuration is the root module.
	Module *Module
	Name   ProviderName
	// Block is nil where none is written. The engines then take an empty default configuration, and refuse an alias.
	Block *Block
	// DependsOnEngine is set where two sources on the way are one provider only for one of the engines, as are
	// hashicorp/aws and registry.terraform.io/hashicorp/aws.
	DependsOnEngine bool
}

// Provider returns the configuration that the module means by a name such as aws or aws.west. That is the first of:
//
//  1. What the module block passes under that name. The module can have an empty provider block in its place.
//  2. The module's own provider block.
//  3. For a name with no alias, what the calling module has for that provider. This holds even where the module block
//     passes other providers.
//
// Modules match providers by their source, whatever each of them calls it. Where a source is computed, the name must do.
func (m *Module) Provider(name ProviderName) ProviderConfig {
	found := ProviderConfig{Module: m, Name: name}
	source := m.Config.ProviderSource(name.Local)
	isMeant := func(candidate ProviderName) bool {
		if m.Config.ComputedSources[name.Local] != nil || found.Module.Config.ComputedSources[candidate.Local] != nil {
			return candidate == name
		}
		other := found.Module.Config.ProviderSource(candidate.Local)
		if candidate.Alias != name.Alias || WithoutRegistry(other) != WithoutRegistry(source) {
			return false
		}
		found.DependsOnEngine = other != source
		return true
	}
	for ; ; found.Module = found.Module.Parent {
		in := found.Module
		if in.Call != nil {
			for _, inside := range SortedProviders(in.Call.Providers) {
				if isMeant(inside) {
					passed := in.Parent.Provider(in.Call.Providers[inside])
					passed.DependsOnEngine = passed.DependsOnEngine || found.DependsOnEngine
					return passed
				}
			}
		}
		for _, own := range SortedProviders(in.Config.Providers) {
			if isMeant(own) {
				found.Name, found.Block = own, in.Config.Providers[own]
				return found
			}
		}
		if name.Alias != "" || in.Parent == nil {
			return found
		}
	}
}

// Uses reports whether a resource in or below the module certainly uses a provider block.
func (m *Module) Uses(block *Block) bool {
	for _, resource := range m.Config.Resources {
		if used := m.Provider(resource.Provider); used.Block == block && !used.DependsOnEngine {
			return true
		}
	}
	return slices.ContainsFunc(m.Children, func(child *Module) bool { return child.Uses(block) })
}

// addProvider needs no earlier block in an override file: an empty default configuration is always implied.
func (c *Config) addProvider(f *File, block *hcl.Block) {
	name := ProviderName{Local: block.Labels[0], Alias: f.readBlock(block).Arguments["alias"].Literal()}
	if c.Providers[name] == nil {
		c.Providers[name] = &Block{Range: block.DefRange}
	}
	c.Providers[name].define(f, block)
}

// ProviderNameIn reads aws, aws.west, and OpenTofu's aws.by_region[each.key].
func ProviderNameIn(expr hcl.Expression) ProviderName {
	traversals := Unquoted(expr).Variables()
	if len(traversals) == 0 {
		return ProviderName{}
	}
	return ProviderName{Local: traversals[0].RootName(), Alias: attributeAt(traversals[0], 1)}
}

func passedProviders(expr hcl.Expression) map[ProviderName]ProviderName {
	passed := map[ProviderName]ProviderName{}
	pairs, _ := hcl.ExprMap(expr)
	for _, pair := range pairs {
		if inside, diags := hcl.AbsTraversalForExpr(pair.Key); !diags.HasErrors() {
			passed[ProviderName{Local: inside.RootName(), Alias: attributeAt(inside, 1)}] = ProviderNameIn(pair.Value)
		} else {
			passed[ProviderNameIn(pair.Key)] = ProviderNameIn(pair.Value)
		}
	}
	return passed
}

func (c *Config) addProviderSources(settings *Nested) {
	for _, block := range settings.Blocks("required_providers") {
		for name, requirement := range block.Arguments {
			// An entry without a source, or with only a version, implies this one.
			c.ProviderSources[name] = "hashicorp/" + name
			delete(c.ComputedSources, name)
			written := requirement.Attribute("source")
			if written == nil {
				continue
			}
			if source, isLiteral := literalString(written); isLiteral {
				c.ProviderSources[name] = strings.ToLower(source)
			} else {
				c.ComputedSources[name] = written
			}
		}
	}
}

package graph

import (
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A providerConfig is a provider block.
type providerConfig struct {
	name   module.ProviderName
	config *module.Block
	node   node
}

func (g *Graph) declareProviders(s *scope) {
	for _, name := range module.SortedProviders(s.module.Config.Providers) {
		s.providers = append(s.providers, providerConfig{
			name: name, config: s.module.Config.Providers[name], node: g.newNode(),
		})
	}
}

// provider returns the edge to the provider block that a name in this module stands for, if there is one.
func (s *scope) provider(name module.ProviderName) (to edge, configured bool) {
	source := s.module.Config.ProviderSource(name.Local)
	// Modules match providers by source, whatever each of them calls it.
	matches := func(in *scope, candidate module.ProviderName) bool {
		other := in.module.Config.ProviderSource(candidate.Local)
		if candidate.Alias != name.Alias || withoutDefaultHost(other) != withoutDefaultHost(source) {
			return false
		}
		if other != source {
			to.caveat = ambiguousProvider
		}
		return true
	}

	for in := s; in != nil; in = in.parent {
		if call := in.module.Call; call != nil && len(call.Providers) > 0 {
			for _, inside := range module.SortedProviders(call.Providers) {
				if matches(in, inside) {
					passed, configured := in.parent.provider(call.Providers[inside])
					return edge{to: passed.to, caveat: max(to.caveat, passed.caveat)}, configured
				}
			}
		}
		for _, own := range in.providers {
			if matches(in, own.name) {
				to.to = own.node
				return to, true
			}
		}
		// A default configuration is inherited also where a module block passes others. An alias never is.
		if name.Alias != "" {
			break
		}
	}
	return edge{}, false
}

func withoutDefaultHost(source string) string {
	return strings.TrimPrefix(strings.TrimPrefix(source, "registry.terraform.io/"), "registry.opentofu.org/")
}

// configuresProviders reports whether the module, or one below it, has a provider block, which rules out depends_on.
func (s *scope) configuresProviders() bool {
	for _, child := range s.children {
		if child.configuresProviders() {
			return true
		}
	}
	return len(s.providers) > 0
}

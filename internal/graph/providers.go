package graph

import (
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
	found := s.module.Provider(name)
	if found.DependsOnEngine {
		to.caveat = ambiguousProvider
	}
	for s.module != found.Module {
		s = s.parent
	}
	for _, own := range s.providers {
		if own.config == found.Block {
			to.to = own.node
			return to, true
		}
	}
	return edge{}, false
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

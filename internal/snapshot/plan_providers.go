package snapshot

import (
	"encoding/json"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// providerBlock takes the key that a plan gives a provider configuration.
func (s *planSource) providerBlock(key string) ProviderBlock {
	found, isKnown := s.providers[key]
	if isKnown {
		return found
	}
	found.Account = key
	if recorded := s.plan.Config.Providers[key]; recorded != nil {
		if usesEach(recorded.Expressions) {
			found.Account = ""
		}
		found.Region = s.regionOf(recorded)
		for _, name := range serviceSettings {
			if setting := recorded.Expressions[name]; setting != nil {
				encoded, _ := json.Marshal(setting) // It was decoded from JSON.
				found.Service += string(encoded)
			}
		}
	}
	s.providers[key] = found
	return found
}

func usesEach(arguments map[string]*tfjson.Expression) bool {
	for _, argument := range arguments {
		if argument == nil {
			continue
		}
		if slices.Contains(argument.References, "each.key") || slices.Contains(argument.References, "each.value") ||
			slices.ContainsFunc(argument.NestedBlocks, usesEach) {
			return true
		}
	}
	return false
}

// regionOf returns the region that a provider block sets, or "".
func (s *planSource) regionOf(provider *tfjson.ProviderConfig) string {
	recorded := provider.Expressions["region"]
	if recorded == nil {
		return ""
	}
	if constant, isConstant := recorded.ConstantValue.(string); isConstant {
		return constant
	}
	if s.top == nil || provider.ModuleAddress != "" {
		return ""
	}
	block := s.top.Module.Config.Providers[module.ProviderName{Local: provider.Name, Alias: provider.Alias}]
	if block == nil || !s.agreement.ofArgument(block.Arguments["region"], recorded) {
		return ""
	}
	return regionIn(s.top.Argument(block.Arguments["region"]).Value.Value)
}

package eval

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// ProviderSetting returns an argument, or the nested blocks of a type, of the provider block that a name stands for in
// this module. That block can be in a module above. The result is null if it lacks the setting, or if there is no block.
func (s *Scope) ProviderSetting(provider module.ProviderName, name string) *Value {
	found := s.Module.Provider(provider)
	if found.Block == nil {
		return computed(cty.NullVal(cty.DynamicPseudoType))
	}
	for s.Module != found.Module {
		s = s.Parent
	}
	value := s.Instances(found.Block).Any().Setting(&found.Block.Body, name)
	return value.through(s.step(name+" of provider."+found.Name.Local, found.Block.RangeOf(name)))
}

// ProviderSource is that of the module's Config, with a source that is made from variables worked out.
func (s *Scope) ProviderSource(local string) string {
	if expr := s.Module.Config.ComputedSources[local]; expr != nil {
		if source, isText := textOf(s.Evaluate(expr).Value.Value); isText {
			return strings.ToLower(source)
		}
	}
	return s.Module.Config.ProviderSource(local)
}

package eval

import (
	"iter"
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
)

// EveryValue evaluates all that a plan would, in and below the scope. It yields each result with the name of its
// argument if a provider or a module that is not installed gets it, and else with "".
func (s *Scope) EveryValue() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		isWanted := true
		give := func(name string, value *Value) { isWanted = isWanted && yield(name, value) }
		for scope := range s.Scopes() {
			scope.giveValues(give)
		}
	}
}

func (s *Scope) giveValues(give func(string, *Value)) {
	config := s.Module.Config
	repeated := slices.Collect(maps.Values(config.Providers))
	for _, resource := range config.Resources {
		repeated = append(repeated, &resource.Block)
	}
	for name, call := range config.Calls {
		if give("", s.Instances(&call.Block).Value); s.Module.Child(name) == nil {
			repeated = append(repeated, &call.Block)
		}
	}
	for _, block := range repeated {
		expansion := s.Instances(block)
		give("", expansion.Value)
		for _, instance := range expansion.Possible() {
			instance.WalkBody(&block.Body, func(found Evaluated) { give(found.Argument.Name, found.Value) })
		}
	}
	for _, symbol := range slices.Concat(config.Symbols(addrs.InputValue), config.Symbols(addrs.LocalValue)) {
		give("", s.Lookup(symbol))
	}
	for name := range config.Outputs {
		give("", s.Output(name))
	}
	for _, block := range config.Blocks() {
		for _, condition := range block.Conditions() {
			give("", s.Argument(condition.Test).Value)
		}
	}
}

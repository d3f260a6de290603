package snapshot

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A planSource joins a configuration to its plan. It feeds the evaluator with the plan's values, as a deployment.Plan,
// and leads from a module instance on either side to that on the other.
type planSource struct {
	plan *document
	root *moduleInstance
	// top is the scope of the root module. It is nil where there is no configuration.
	top       *eval.Scope
	agreement agreement
	// changing has the blocks of which any instance has a change.
	changing  map[string]bool
	providers map[string]ProviderBlock

	byAddress map[string]*moduleInstance
	byScope   map[*eval.Scope]*moduleInstance
	// scopes has nil for a module whose source is missing or disagrees with the plan.
	scopes map[*moduleInstance]*eval.Scope
}

func newPlanSource(plan *document) *planSource {
	return &planSource{
		plan: plan, root: newModuleInstance(plan.Config.Root), agreement: agreement{},
		changing: map[string]bool{}, providers: map[string]ProviderBlock{}, byAddress: map[string]*moduleInstance{},
		byScope: map[*eval.Scope]*moduleInstance{}, scopes: map[*moduleInstance]*eval.Scope{},
	}
}

// Changes implements deployment.Plan.
func (s *planSource) Changes(block string) bool { return s.changing[block] }

// Variable implements eval.Plan.
func (s *planSource) Variable(name string) (cty.Value, bool) {
	variable := s.plan.Variables[name]
	if variable == nil {
		return cty.DynamicVal, false
	}
	return decoded{value: variable.Value}.toCty(), true
}

// Resource implements eval.Plan.
func (s *planSource) Resource(scope *eval.Scope, symbol addrs.Symbol, key addrs.Key) (cty.Value, bool) {
	r := s.moduleOf(scope).resources[symbol][key]
	// A failed plan did not get to a resource that only its state has.
	if r == nil || s.plan.Errored && r.Actions == nil && !r.IsData() {
		return cty.DynamicVal, false
	}
	return r.Value(), true
}

// Keys implements eval.Plan. It has none for a module block, as an instance without resources is in no address.
func (s *planSource) Keys(scope *eval.Scope, block *module.Block) ([]addrs.Key, bool) {
	symbol, isResource := resourceSymbol(block)
	if !isResource || s.plan.isPartial() {
		return nil, false
	}
	keys := slices.Collect(maps.Keys(s.moduleOf(scope).resources[symbol]))
	// Indexes are sorted as numbers, so a shorter one comes first.
	slices.SortFunc(keys, func(a, b addrs.Key) int {
		if a.Counted && len(a.Text) != len(b.Text) {
			return cmp.Compare(len(a.Text), len(b.Text))
		}
		return cmp.Compare(a.Text, b.Text)
	})
	// With -target, OpenTofu leaves instances out and does not say so.
	last := len(keys) - 1
	return keys, last < 0 || !keys[last].Counted || keys[last] == addrs.IndexKey(last)
}

// Agrees implements eval.Plan.
func (s *planSource) Agrees(scope *eval.Scope, block *module.Block, argument string) bool {
	instance := s.moduleOf(scope)
	if symbol, isResource := resourceSymbol(block); isResource {
		recorded := instance.recorded.resource(symbol)
		if recorded == nil {
			return false
		}
		if argument == "" {
			return s.agreement.ofRepetition(block, &recorded.recordedBlock)
		}
		return s.agreement.ofArgument(block.Arguments[argument], recorded.Arguments.get()[argument])
	}
	switch header := block.Definitions[0]; header.Type {
	case "module":
		name := header.Labels[0]
		recorded := instance.recordedCall(name)
		return s.agreement.ofCall(scope.Module.Config.Calls[name], recorded) &&
			hasOutputs(scope.Module.Child(name), recorded.Module)
	case "output":
		if instance.recorded == nil {
			return false
		}
		recorded := instance.recorded.Outputs[header.Labels[0]].get()
		return s.agreement.ofArgument(block.Arguments[argument], recorded.Expression)
	}
	return true
}

// hasOutputs reports whether a module, if it is installed, still has the outputs that were planned.
func hasOutputs(called *module.Module, recorded *recordedModule) bool {
	for name := range recorded.Outputs {
		if called != nil && called.Config.Outputs[name] == nil {
			return false
		}
	}
	return true
}

// resourceSymbol returns the name of a resource or data block.
func resourceSymbol(block *module.Block) (symbol addrs.Symbol, isResource bool) {
	header := block.Definitions[0]
	if header.Type != "resource" && header.Type != "data" {
		return symbol, false
	}
	symbol.Name = header.Labels[0] + "." + header.Labels[1]
	if header.Type == "data" {
		symbol.Kind = addrs.Data
	}
	return symbol, true
}

// hasConfiguration reports whether the root module at hand has the blocks that were planned.
func (s *planSource) hasConfiguration() bool {
	if s.top == nil || len(s.top.Module.Config.Files) == 0 || s.root.recorded == nil {
		return false
	}
	config := s.top.Module.Config
	for name := range s.root.recorded.Calls {
		if s.top.Module.Child(name) == nil {
			return false
		}
	}
	return !slices.ContainsFunc(config.Symbols(addrs.Managed), func(symbol addrs.Symbol) bool {
		return s.root.recorded.resource(symbol) == nil
	})
}

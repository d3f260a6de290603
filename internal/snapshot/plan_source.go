package plan

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A source joins the configuration to its plan. It feeds the evaluator, and leads from either side to the other.
type source struct {
	plan *document
	tree *module.Tree
	root *moduleInstance
	// top is the scope of the root module. It is nil where there is no configuration.
	top       *eval.Scope
	opened    *deployment.Deployment
	changing  map[string]bool
	agreement agreement

	modules map[*eval.Scope]*moduleInstance
	// scopes has nil for a module whose source is missing or disagrees with the plan.
	scopes map[*moduleInstance]*eval.Scope
}

// newSource takes a nil tree where there is no configuration.
func newSource(tree *module.Tree, plan *document, root *moduleInstance) *source {
	s := &source{
		plan: plan, tree: tree, root: root, agreement: agreement{},
		modules: map[*eval.Scope]*moduleInstance{}, scopes: map[*moduleInstance]*eval.Scope{},
	}
	if tree != nil {
		s.opened = deployment.Of(tree, deployment.Options{Plan: s})
		s.top = s.opened.Root
	}
	s.scopes[root] = s.top
	return s
}

// scopeOf returns the scope of a module instance, or nil if its source is missing or disagrees with the plan.
func (s *source) scopeOf(instance *moduleInstance) *eval.Scope {
	if scope, found := s.scopes[instance]; found || instance.parent == nil {
		return scope
	}
	s.scopes[instance] = nil
	parent := s.scopeOf(instance.parent)
	if parent == nil {
		return nil
	}
	child := parent.Module.Child(instance.call.name)
	if child == nil || !s.Agrees(parent, &child.Call.Block, "") {
		return nil
	}
	if call := parent.Instances(&child.Call.Block).Planned(instance.call.key); call != nil {
		s.scopes[instance] = call.Module(child)
	}
	return s.scopes[instance]
}

// blockOf returns the block of a resource, or nil.
func (s *source) blockOf(r *resource) *module.Resource {
	scope := s.scopeOf(r.module)
	if scope == nil || r.config == nil {
		return nil
	}
	return scope.Module.Config.Resources[r.symbol]
}

// instanceOf returns where the arguments of a resource are evaluated, and its block. Both are nil if the source is
// missing or cannot have this instance.
func (s *source) instanceOf(r *resource) (*eval.Instance, *module.Resource) {
	scope, block := s.scopeOf(r.module), s.blockOf(r)
	if block == nil || !s.Agrees(scope, &block.Block, "") {
		return nil, nil
	}
	instance := scope.Instances(&block.Block).Planned(r.key)
	if instance == nil {
		return nil, nil
	}
	return instance, block
}

// resourceOf returns the resource that has an attribute, as it is after the apply, or nil.
func (s *source) resourceOf(attribute eval.Attribute) *resource {
	return s.moduleOf(attribute.Instance.Scope).resources[attribute.Symbol][attribute.Instance.Key]
}

func (s *source) moduleOf(scope *eval.Scope) *moduleInstance {
	if scope.Parent == nil {
		return s.root
	}
	if s.modules[scope] == nil {
		s.modules[scope] = s.moduleOf(scope.Parent).child(callInstance{scope.Module.Call.Name, scope.Call.Key})
	}
	return s.modules[scope]
}

// Changes implements deployment.Plan.
func (s *source) Changes(block string) bool {
	if s.changing == nil {
		s.changing = map[string]bool{}
		for _, change := range s.plan.ResourceChanges {
			if change.DeposedKey == "" && !change.Change.Actions.NoOp() {
				s.changing[addrs.BlockOf(change.Address)] = true
			}
		}
	}
	return s.changing[block]
}

// Variable implements eval.Plan.
func (s *source) Variable(name string) (cty.Value, bool) {
	variable := s.plan.Variables[name]
	if variable == nil {
		return cty.DynamicVal, false
	}
	return decoded{value: variable.Value}.toCty(), true
}

// Resource implements eval.Plan.
func (s *source) Resource(scope *eval.Scope, symbol addrs.Symbol, key addrs.Key) (cty.Value, bool) {
	r := s.moduleOf(scope).resources[symbol][key]
	// A failed plan did not get to a resource that only its state has.
	if r == nil || s.plan.Errored && r.actions == nil && !r.isData() {
		return cty.DynamicVal, false
	}
	return r.attributes.toObject(), true
}

// Keys implements eval.Plan. It has none for a module block, as an instance without resources is in no address.
func (s *source) Keys(scope *eval.Scope, block *module.Block) ([]addrs.Key, bool) {
	symbol, isResource := resourceSymbol(block)
	if !isResource || s.plan.isPartial() {
		return nil, false
	}
	var keys []addrs.Key
	for key := range s.moduleOf(scope).resources[symbol] {
		keys = append(keys, key)
	}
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
func (s *source) Agrees(scope *eval.Scope, block *module.Block, argument string) bool {
	instance := s.moduleOf(scope)
	if symbol, isResource := resourceSymbol(block); isResource {
		recorded := instance.config.resource(symbol)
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
		if instance.config == nil {
			return false
		}
		recorded := instance.config.Outputs[header.Labels[0]].get()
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
func (s *source) hasConfiguration() bool {
	if s.top == nil || len(s.top.Module.Config.Files) == 0 || s.root.config == nil {
		return false
	}
	config := s.top.Module.Config
	for name := range s.root.config.Calls {
		if s.top.Module.Child(name) == nil {
			return false
		}
	}
	return !slices.ContainsFunc(config.Symbols(addrs.Managed), func(symbol addrs.Symbol) bool {
		return s.root.config.resource(symbol) == nil
	})
}

// usersBlock returns the place of the last block on the way to an address that is in the user's own files, or zero.
func (s *source) usersBlock(at addrs.Address) hcl.Range {
	var place hcl.Range
	if s.top == nil {
		return place
	}
	for mod := s.top.Module; mod != nil && !mod.InPackage() && len(at) > 0; at = at[1:] {
		block := mod.Config.Block(at[0].Symbol)
		if block == nil {
			break
		}
		place, mod = block.Range, mod.Called(at[0])
	}
	return place
}

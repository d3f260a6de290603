package snapshot

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// A moduleInstance is the root module of a plan, or one instance of a module call.
type moduleInstance struct {
	parent *moduleInstance
	at     addrs.Address
	// recorded is the module as the plan records it, or nil.
	recorded *recordedModule
	children map[addrs.Step]*moduleInstance
	// resources has those that exist after the apply.
	resources map[addrs.Symbol]map[addrs.Key]*Resource
}

func newModuleInstance(recorded *recordedModule) *moduleInstance {
	return &moduleInstance{
		recorded: recorded, children: map[addrs.Step]*moduleInstance{},
		resources: map[addrs.Symbol]map[addrs.Key]*Resource{},
	}
}

// child adds the instance if it is missing, as a module without resources is in no address of the plan.
func (m *moduleInstance) child(call addrs.Step) *moduleInstance {
	if m.children[call] == nil {
		child := newModuleInstance(m.recordedCall(call.Name).Module)
		child.parent, child.at, m.children[call] = m, m.at.Then(call), child
	}
	return m.children[call]
}

// recordedCall returns a module block as the plan records it, or an empty one.
func (m *moduleInstance) recordedCall(name string) *recordedCall {
	if m.recorded == nil || m.recorded.Calls[name] == nil {
		return &recordedCall{}
	}
	return m.recorded.Calls[name]
}

// moduleAt takes an address such as module.a["x"].module.b.
func (s *planSource) moduleAt(address string) *moduleInstance {
	if s.byAddress[address] == nil {
		found, steps := s.root, addrs.Parse(address)
		if steps == nil && address != "" {
			found = newModuleInstance(nil)
		}
		for _, step := range steps {
			found = found.child(step)
		}
		s.byAddress[address] = found
	}
	return s.byAddress[address]
}

// scopeOf returns the scope of a module instance, or nil if its source is missing or disagrees with the plan.
func (s *planSource) scopeOf(instance *moduleInstance) *eval.Scope {
	if scope, found := s.scopes[instance]; found || instance.parent == nil {
		return scope
	}
	s.scopes[instance] = nil
	parent := s.scopeOf(instance.parent)
	if parent == nil {
		return nil
	}
	child := parent.Module.Called(instance.at.Last())
	if child == nil || !s.Agrees(parent, &child.Call.Block, "") {
		return nil
	}
	if call := parent.Instances(&child.Call.Block).Planned(instance.at.Last().Key); call != nil {
		s.scopes[instance] = call.Module(child)
	}
	return s.scopes[instance]
}

// moduleOf is the reverse of scopeOf.
func (s *planSource) moduleOf(scope *eval.Scope) *moduleInstance {
	if scope.Parent == nil {
		return s.root
	}
	if s.byScope[scope] == nil {
		s.byScope[scope] = s.moduleOf(scope.Parent).child(scope.At().Last())
	}
	return s.byScope[scope]
}

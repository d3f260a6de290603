package eval

import (
	"iter"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// At returns the address of the module instance. The key of a call is missing where the scope stands for any instance.
func (s *Scope) At() addrs.Address {
	if s.Parent == nil {
		return nil
	}
	return s.Call.At(s.Module.Call.Symbol())
}

// At returns the address of the instance, whose block has the given name.
func (i *Instance) At(symbol addrs.Symbol) addrs.Address {
	return i.Scope.At().Then(addrs.Step{Symbol: symbol, Key: i.Key})
}

// Owner returns the address of the instance that has the attribute.
func (a Attribute) Owner() addrs.Address { return a.Instance.At(a.Symbol) }

// A Location is how far an address leads in a configuration. If module.a has no instance "x", the location of
// module.a["x"].aws_vpc.this is the block module.a, with its expansion and no instance.
type Location struct {
	// Scope is the last module instance that the address leads into, and Rest is the part of the address inside it.
	Scope *Scope
	Rest  addrs.Address
	// Block and Expansion are those of the first step of Rest. They are nil if the module does not declare it.
	Block     *module.Block
	Expansion *Expansion
	// Instance is nil if that block has no such instance, and also if that cannot be told. Where it is set and Rest
	// goes on, the called module is not installed.
	Instance *Instance
}

// Found reports whether the whole address leads to an instance.
func (l Location) Found() bool { return l.Instance != nil && len(l.Rest) == 1 }

// Inside returns the module that the instance calls, or nil.
func (l Location) Inside() *Scope {
	if called := l.Scope.Module.Called(l.Rest[0]); called != nil && l.Instance != nil {
		return l.Instance.Module(called)
	}
	return nil
}

// Locate looks for one instance of a resource or a module call in or below the scope.
func (s *Scope) Locate(at addrs.Address) Location { return s.LocateBy(at, (*Expansion).Instance) }

// LocateBy is Locate with another way to choose the instance for each key, such as Expansion.Planned.
func (s *Scope) LocateBy(at addrs.Address, choose func(*Expansion, addrs.Key) *Instance) Location {
	found := Location{Scope: s, Rest: at, Block: s.Module.Config.Block(at[0].Symbol)}
	if found.Block == nil {
		return found
	}
	found.Expansion = s.Instances(found.Block)
	if found.Instance = choose(found.Expansion, at[0].Key); len(at) > 1 && found.Inside() != nil {
		return found.Inside().LocateBy(at[1:], choose)
	}
	return found
}

// Scopes yields this scope and then that of each module instance below it, depth first. Where the instances of a call
// are not known, one scope stands for them, and Exists is false for it.
func (s *Scope) Scopes() iter.Seq[*Scope] {
	return func(yield func(*Scope) bool) { s.yieldScopes(yield) }
}

func (s *Scope) yieldScopes(yield func(*Scope) bool) bool {
	if !yield(s) {
		return false
	}
	for _, called := range s.Module.Children {
		for _, instance := range s.Instances(&called.Call.Block).Possible() {
			if !instance.Module(called).yieldScopes(yield) {
				return false
			}
		}
	}
	return true
}

// Expansions yields the blocks of some kinds in this one module, with their instances.
func (s *Scope) Expansions(kinds ...addrs.Kind) iter.Seq2[addrs.Symbol, *Expansion] {
	return func(yield func(addrs.Symbol, *Expansion) bool) {
		for _, kind := range kinds {
			for _, symbol := range s.Module.Config.Symbols(kind) {
				if !yield(symbol, s.Instances(s.Module.Config.Block(symbol))) {
					return
				}
			}
		}
	}
}

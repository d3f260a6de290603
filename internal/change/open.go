package compare

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// An openBlock is a resource or a module call whose instances are not known, as where its count needs a data source.
type openBlock struct {
	at        addrs.Address
	scope     *eval.Scope
	expansion *eval.Expansion
}

// followOpen decides whether a block of the old version may lose instances, although guard cannot list them.
func (t *transition) followOpen(open openBlock) {
	likeness := eval.Unsure
	at, _ := t.inventory.Destination(open.at)
	if scope := t.scopeAt(at[:len(at)-1]); scope != nil {
		likeness = t.compareExpansions(open.at, open.scope, scope)
	} else if t.isForgotten(open.at) {
		likeness = eval.Same
	}
	switch value := open.expansion.Value; {
	case likeness != eval.Different && !t.isConcerned(open.at, value):
	case likeness == eval.Same:
		t.doubts.note(open.at, whyOpen(value))
	default:
		t.doubts.add(open.at, whyOpen(value))
	}
}

// scopeAt returns the scope of a module instance in the new version, or nil.
func (t *transition) scopeAt(at addrs.Address) *eval.Scope {
	if len(at) == 0 {
		return t.root
	}
	if call := t.root.Locate(at); call.Found() {
		return call.Inside()
	}
	return nil
}

func (t *transition) isForgotten(old addrs.Address) bool {
	return t.inventory.LossOfInstance(t.inventory.Destination(old)) == nil
}

// compareExpansions returns Same if a block, and each block in the module that it calls, keeps all its instances.
// That is so where both versions make its count or for_each alike. The scopes are those around the block.
func (t *transition) compareExpansions(old addrs.Address, before, after *eval.Scope) eval.Likeness {
	was := before.Instances(before.Module.Config.Block(old.Last().Symbol))
	if was.Known && len(was.Instances) == 0 {
		return eval.Same
	}
	at, _ := t.inventory.Destination(old)
	block := after.Module.Config.Block(at.Last().Symbol)
	if block == nil || at[:len(at)-1].Block() != after.Module.Address {
		if t.isForgotten(old) {
			return eval.Same
		}
		return eval.Different
	}
	is := after.Instances(block)
	if likeness := t.compareKeys(was, is); likeness != eval.Same || !old.Last().IsCall() {
		return likeness
	}

	oldModule, newModule := before.Module.Called(old.Last()), after.Module.Called(at.Last())
	if oldModule == nil || newModule == nil {
		return eval.Unsure
	}
	calls := was.Instances
	if !was.Known {
		calls = []*eval.Instance{was.Any()}
	}
	config := oldModule.Config
	for _, call := range calls {
		successor := is.Any()
		if was.Known {
			successor = is.Instance(call.Key)
		}
		for _, symbol := range slices.Concat(config.Symbols(addrs.Managed), config.Symbols(addrs.ModuleCall)) {
			inner := old.Then(addrs.Step{Symbol: symbol})
			likeness := t.compareExpansions(inner, call.Module(oldModule), successor.Module(newModule))
			if likeness != eval.Same {
				return likeness
			}
		}
	}
	return eval.Same
}

// compareKeys returns Same if the new expansion has each key of the old one.
func (t *transition) compareKeys(was, is *eval.Expansion) eval.Likeness {
	if was.Known && is.Known {
		if slices.ContainsFunc(was.Instances, func(one *eval.Instance) bool { return is.Instance(one.Key) == nil }) {
			return eval.Different
		}
		return eval.Same
	}
	if was.Known || is.Known || was.Argument == nil || is.Argument == nil || was.Argument.Name != is.Argument.Name {
		return eval.Different
	}
	return t.oldRecipes.OfKeys(was).Compare(t.newRecipes.OfKeys(is))
}

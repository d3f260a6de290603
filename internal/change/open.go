package change

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// An Undecided is a block whose instances could not be compared one by one.
type Undecided struct {
	At addrs.Address
	// Reason is one or more sentences about the instances.
	Reason string
	// MayLose is set where an apply may destroy or replace some, and MayChange where it may only add or update some.
	// With neither, the block keeps whichever instances it has.
	MayLose, MayChange bool
}

// findUnlisted notes where the old blocks end up whose instances are not known, or whose module guard lacks.
func (c *comparison) findUnlisted() {
	old := slices.Clone(c.before.Uninstalled)
	for _, open := range c.before.Open {
		old = append(old, open.At)
	}
	for _, at := range old {
		arrival, _ := c.inventory.Destination(at)
		c.unlisted = append(c.unlisted, arrival)
	}
}

func (c *comparison) mayHaveExisted(at addrs.Address) bool {
	return slices.ContainsFunc(c.unlisted, func(unlisted addrs.Address) bool { return unlisted.Covers(at) })
}

// followStandIns pairs what stands for any instance of an open block, so that a change to its arguments shows.
func (c *comparison) followStandIns() {
	old := map[string]*snapshot.Resource{}
	for _, r := range c.before.StandIns() {
		at, _ := c.inventory.Destination(r.At)
		old[at.String()] = r
	}
	for _, r := range c.After.StandIns() {
		one := &Instance{At: r.At, Address: r.Address, isStandIn: true}
		if one.Before, one.After, one.Actions = old[r.Address], r, (tfjson.Actions{tfjson.ActionNoop}); one.Before == nil {
			one.Doubt = "It is new, or its old instances were known."
		}
		c.standIns[r.Address] = one
		c.index(one)
	}
}

func (c *comparison) decideStandIns() {
	for _, address := range slices.Sorted(maps.Keys(c.standIns)) {
		one := c.decide(c.standIns[address])
		reason := one.Doubt
		if decisive := one.Decisive(); reason == "" && decisive != nil {
			reason = "Its " + decisive.Name + " changes."
			if decisive.Forces() {
				reason = "Its " + decisive.Name + " changes, which forces a replacement."
			}
		}
		if reason != "" {
			c.Undecided = append(c.Undecided, Undecided{
				At: one.At, Reason: reason + " Guard cannot list its instances.", MayLose: one.MayDestroy || one.IsReplaced(), MayChange: true,
			})
		}
	}
}

// followUninstalled takes a module that neither side has for unchanged, if all that it is given is.
func (c *comparison) followUninstalled() {
	isPaired := map[string]bool{}
	for _, at := range c.before.Uninstalled {
		arrival, _ := c.inventory.Destination(at)
		was, is := c.before.Deployment.Root.Locate(at), c.After.Deployment.Root.Locate(arrival)
		reason := "Guard does not have the old version of that module."
		if isPaired[arrival.String()] = true; is.Found() && is.Inside() == nil {
			if reason = "Its module is not installed, and what it is given may have changed."; c.isSameCall(was, is) {
				continue
			}
		}
		c.Undecided = append(c.Undecided, Undecided{At: at, Reason: reason, MayLose: true})
	}
	for _, at := range c.After.Uninstalled {
		if !isPaired[at.String()] && !c.before.Deployment.Root.Locate(at).Found() {
			c.Undecided = append(c.Undecided, Undecided{At: at, Reason: "It is new, and its module is not installed.", MayChange: true})
		}
	}
}

// callsGivenChangedFiles returns the calls of modules that guard lacks, and that are given the path of a changed file,
// as in source_path = "./src". Such a module may make anything of that file. Its own source counts too, as guard
// lacks a local module whose source is an expression, until init has run.
func (c *comparison) callsGivenChangedFiles() (calls []string) {
	if c.NamesChangedFile == nil {
		return nil
	}
	for _, at := range c.After.Uninstalled {
		if found := c.After.Deployment.Root.Locate(at); found.Block != nil {
			for _, instance := range found.Scope.Instances(found.Block).Possible() {
				instance.WalkBody(&found.Block.Body, func(given eval.Evaluated) {
					for _, member := range given.Members() {
						if c.NamesChangedFile(given.Argument.Name, member) {
							calls = append(calls, at.Block())
						}
					}
				})
			}
		}
	}
	return calls
}

// followMovesOfUnlisted is for a new moved block that takes an object which guard cannot list: one in a module that it
// lacks, or one instance of an unknown for_each. The object is destroyed if the block leads it nowhere.
func (c *comparison) followMovesOfUnlisted() {
	if len(c.unlisted) == 0 {
		return
	}
	for _, from := range c.inventory.OriginsSince(moves.InventoryOf(c.before.Deployment.Tree.Root, nil, c.Engine)) {
		isInside := func(call addrs.Address) bool {
			return len(from) > len(call) && addrs.IsWithin(from.Block(), call.Block())
		}
		isOneOf := func(open snapshot.OpenBlock) bool {
			return from.Last().Key.Keying() != "" && from.Block() == open.At.Block()
		}
		if slices.ContainsFunc(c.before.Uninstalled, isInside) || slices.ContainsFunc(c.before.Open, isOneOf) {
			c.Undecided = append(c.Undecided, Undecided{
				At: addrs.Parse(from.Block()), MayLose: true, Reason: "A new moved block names it, and guard cannot list the objects there.",
			})
		}
	}
}

func (c *comparison) isSameCall(was, is eval.Location) bool {
	old, current := was.Scope.Module.Config.Calls[was.Rest[0].Name], is.Scope.Module.Config.Calls[is.Rest[0].Name]
	// A depends_on defers the module's data sources while anything upstream changes.
	mayWait := current.Arguments["depends_on"] != nil &&
		slices.ContainsFunc(c.Instances, func(one *Instance) bool { return one.Doubt != "" || !one.Actions.NoOp() })
	return !mayWait && c.haveSameProviders() && c.oldRecipes.OfCall(was.Scope, old).Compare(c.newRecipes.OfCall(is.Scope, current)) == eval.Same
}

// followOpen decides whether an old block may lose instances, although guard cannot list them.
func (c *comparison) followOpen(open snapshot.OpenBlock) {
	likeness := eval.Unsure
	at, _ := c.inventory.Destination(open.At)
	if scope := c.scopeAt(at.Module()); scope != nil {
		likeness = c.compareExpansions(open.At, open.Scope, scope)
	} else if c.isForgotten(open.At) {
		likeness = eval.Same
	}
	if value := open.Expansion.Value; likeness == eval.Different || c.isConcerned(open.At, value) {
		c.Undecided = append(c.Undecided, Undecided{At: open.At, Reason: whyOpen(value), MayLose: likeness != eval.Same})
	}
}

// isConcerned reports whether a block is in or around an edited module, or the unknown value that decides its
// instances comes from one.
func (c *comparison) isConcerned(at addrs.Address, value *eval.Value) bool {
	isInEdited := func(step *eval.Step) bool { return step.Module != nil && c.isEdited(step.Module.Address) }
	passes := func(cause eval.Cause) bool {
		return cause.Address != nil && c.isEdited(cause.Address.Block()) || slices.ContainsFunc(cause.Steps, isInEdited)
	}
	isInside := func(edited string) bool { return addrs.IsWithin(edited, at.Block()) }
	return c.isEdited(at.Block()) || slices.ContainsFunc(c.Edited, isInside) || slices.ContainsFunc(value.Causes(), passes)
}

// whyOpen says why the instances that a value decides are not known.
func whyOpen(value *eval.Value) string {
	causes := value.Causes()
	if len(causes) == 0 {
		return "Guard cannot work them out."
	}
	first := causes[0]
	return strings.TrimSpace(fmt.Sprintf("They depend on %s, which %s. %s", first.Subject, first.Reason, first.Advice))
}

// scopeAt returns the scope of a module instance in the new configuration, or nil.
func (c *comparison) scopeAt(at addrs.Address) *eval.Scope {
	if len(at) == 0 {
		return c.After.Deployment.Root
	}
	if call := c.After.Deployment.Root.Locate(at); call.Found() {
		return call.Inside()
	}
	return nil
}

func (c *comparison) isForgotten(old addrs.Address) bool {
	return c.inventory.LossOfInstance(c.inventory.Destination(old)) == nil
}

// compareExpansions returns Same if a block, and each block in the module that it calls, keeps all its instances.
// That is so where both sides make its count or for_each alike. The scopes are those around the block.
func (c *comparison) compareExpansions(old addrs.Address, before, after *eval.Scope) eval.Likeness {
	was := before.Instances(before.Module.Config.Block(old.Last().Symbol))
	if was.Known && len(was.Instances) == 0 {
		return eval.Same
	}
	at, _ := c.inventory.Destination(old)
	block := after.Module.Config.Block(at.Last().Symbol)
	if block == nil || at[:len(at)-1].Block() != after.Module.Address {
		if c.isForgotten(old) {
			return eval.Same
		}
		return eval.Different
	}
	is := after.Instances(block)
	if likeness := c.compareKeys(was, is); likeness != eval.Same || !old.Last().IsCall() {
		return likeness
	}

	oldModule, newModule := before.Module.Called(old.Last()), after.Module.Called(at.Last())
	if oldModule == nil && newModule == nil &&
		c.isSameCall(eval.Location{Scope: before, Rest: old[len(old)-1:]}, eval.Location{Scope: after, Rest: at[len(at)-1:]}) {
		return eval.Same
	}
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
			likeness := c.compareExpansions(inner, call.Module(oldModule), successor.Module(newModule))
			if likeness != eval.Same {
				return likeness
			}
		}
	}
	return eval.Same
}

// compareKeys returns Same if the new expansion has each key of the old one.
func (c *comparison) compareKeys(was, is *eval.Expansion) eval.Likeness {
	if was.Known && is.Known {
		if slices.ContainsFunc(was.Instances, func(one *eval.Instance) bool { return is.Instance(one.Key) == nil }) {
			return eval.Different
		}
		return eval.Same
	}
	if was.Known || is.Known || was.Argument == nil || is.Argument == nil || was.Argument.Name != is.Argument.Name {
		return eval.Different
	}
	return c.oldRecipes.OfKeys(was).Compare(c.newRecipes.OfKeys(is))
}

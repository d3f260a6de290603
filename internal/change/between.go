package change

import (
	"maps"
	"slices"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// Options say how two configurations relate.
type Options struct {
	// Engine is empty where either may be used.
	Engine module.Engine
	// Edited has the addresses of the modules whose code can differ, with all below them. If it is nil, any can.
	Edited []string
	// SameText, if set, rewrites a text so that it is equal where a plan would see no change. Two versions of a module
	// are read from two folders, for example, and a plan finds either in the same one.
	SameText func(string) string
	// HasSameFiles is as for eval.Recipes. If it is nil, the files of a module are the same unless that is edited.
	HasSameFiles func(mod *module.Module, path eval.Path) bool
	// NamesChangedFile, if set, reports whether the value of an argument is the path of a file or a folder that differs.
	NamesChangedFile func(argument string, value *eval.Value) bool
	// FateOfOutput, if set, says what becomes of the outputs of other root modules.
	FateOfOutput func(outputs *eval.Outputs, name string) eval.Fate
	// Relocked has the addresses of the module calls whose package is another, although their blocks may be the same.
	Relocked []string
}

// A comparison works out a Set from two configurations.
type comparison struct {
	*Set
	Options

	before    *snapshot.Snapshot
	inventory *moves.Inventory
	// arrival has where each old instance ends up, by its old address.
	arrival map[string]addrs.Address
	// oldRecipes and newRecipes say how each side makes the values that guard does not know.
	oldRecipes, newRecipes *eval.Recipes
	// newConditions has the steps from a changed condition to an argument, by its address without keys.
	newConditions map[string][]*eval.Step

	// standIns has, by its address without the keys that are not known, what stands for any instance of an open block.
	standIns map[string]*Instance
	// byBlock has the instances and the stand-ins of each resource, both under its address with no keys, and under
	// that with the keys of its modules.
	byBlock map[string][]*Instance
	// losingBlocks has the old resources, without keys, that lose an instance or may.
	losingBlocks map[string]bool
	// unlisted has where those old blocks end up whose instances guard cannot list.
	unlisted []addrs.Address

	// These have what is worked out when it is first needed.
	deferrals       map[*eval.Instance]deferral
	changingBlocks  map[string]deferral
	edits           map[string]*editedFile
	blames          map[*Instance]explain.Blame
	createsFirst    func() map[string]string
	lockedProviders func() map[string]string
}

// Between returns what an apply of one deployment does where another has been applied. It leads each old instance
// through the moved blocks of the new configuration, as the engines do, and compares the arguments of those that stay
// as their providers would. Both deployments must record recipes.
func Between(before, after *deployment.Deployment, options Options) *Set {
	if options.SameText == nil {
		options.SameText = func(text string) string { return text }
	}
	if options.HasSameFiles == nil {
		options.HasSameFiles = func(mod *module.Module, _ eval.Path) bool { return !options.isEdited(mod.Address) }
	}
	c := &comparison{
		Set: &Set{After: snapshot.Of(after), byAddress: map[string]*Instance{}}, Options: options,
		before: snapshot.Of(before), inventory: moves.InventoryOf(after.Tree.Root, nil, options.Engine),
		arrival: map[string]addrs.Address{}, newConditions: map[string][]*eval.Step{},
		standIns: map[string]*Instance{}, byBlock: map[string][]*Instance{}, losingBlocks: map[string]bool{},
		deferrals: map[*eval.Instance]deferral{}, changingBlocks: map[string]deferral{},
		edits: map[string]*editedFile{}, blames: map[*Instance]explain.Blame{},
		createsFirst:    sync.OnceValue(func() map[string]string { return after.Graph().InheritedCreateBeforeDestroy() }),
		lockedProviders: sync.OnceValue(func() map[string]string { return module.LockedProviders(after.Tree.Files(), after.Dir()) }),
	}
	c.compared = c
	c.oldRecipes = &eval.Recipes{Object: c.addressAfter, Text: c.SameText, HasSameFiles: c.HasSameFiles}
	c.newRecipes = &eval.Recipes{
		Object: c.withRelocked, Text: c.SameText, HasSameFiles: c.HasSameFiles, Fate: c.fateOf, FateOfOutput: c.FateOfOutput,
	}

	c.Relocked = slices.Concat(c.Relocked, c.callsGivenChangedFiles())
	c.findUnlisted()
	c.follow(managed(c.before), managed(c.After))
	c.followStandIns()
	// All else comes now, as a reference is the same only if its target has arrived at the same address.
	for _, one := range c.Instances {
		c.decide(one)
	}
	for _, open := range c.before.Open {
		c.followOpen(open)
	}
	c.decideStandIns()
	c.followUninstalled()
	c.followMovesOfUnlisted()
	for _, one := range c.Instances {
		if one.After != nil {
			one.After.Actions, one.After.Prior = one.Actions, one.Before
		}
	}
	return c.Set
}

// withRelocked gives a module call another name than on the old side, if its package or a file that it is given is
// another. None of its outputs is then taken for unchanged.
func (c *comparison) withRelocked(address string) string {
	if len(c.Relocked) > 0 && slices.Contains(c.Relocked, addrs.BlockOf(address)) {
		return address + " relocked"
	}
	return address
}

func managed(s *snapshot.Snapshot) []*snapshot.Resource {
	return slices.DeleteFunc(slices.Clone(s.After), (*snapshot.Resource).IsData)
}

// isEdited reports whether a block, given without keys, is in a module whose code can differ.
func (o Options) isEdited(block string) bool {
	return o.Edited == nil || slices.ContainsFunc(o.Edited, func(mod string) bool { return addrs.IsWithin(block, mod) })
}

// addressAfter returns where the moved blocks lead an old instance.
func (c *comparison) addressAfter(old string) string {
	if at, isFollowed := c.arrival[old]; isFollowed {
		return at.String()
	}
	at, _ := c.inventory.Destination(addrs.Parse(old))
	return at.String()
}

// follow leads each old instance through the moved blocks, and looks for it among the new ones.
func (c *comparison) follow(old, current []*snapshot.Resource) {
	waiting := make(map[string]*snapshot.Resource, len(current))
	for _, r := range current {
		waiting[r.Address] = r
	}
	destinations, movers := make([]addrs.Address, len(old)), make([]*moves.Statement, len(old))
	inUse, taken := map[string]bool{}, map[string]bool{}
	for i, r := range old {
		destinations[i], movers[i] = c.inventory.Destination(r.At)
		// Where the code is the same on both sides, a resource may have been added just now, to be moved to.
		inUse[r.Address] = movers[i] == nil && c.isEdited(r.At.Block())
	}
	for i, r := range old {
		one, by := &Instance{At: destinations[i], afterBlocks: destinations[i]}, movers[i]
		// The engines move nothing to an address that is in use.
		if by == nil || inUse[one.At.String()] {
			one.At, one.afterBlocks, by = c.inventory.Implied(r.At), r.At, nil
		}
		one.Address = one.At.String()
		taken[one.Address], c.arrival[r.Address] = true, one.At
		if one.Before, one.After = r, waiting[one.Address]; one.Address != r.Address {
			one.MovedFrom = r.At
		}
		c.settle(one, by)
	}
	for _, r := range current {
		if !taken[r.Address] {
			one := &Instance{Transition: snapshot.Transition{After: r, Actions: r.Actions}, At: r.At, Address: r.Address}
			if !r.IsNew() {
				one.MayDestroy, one.Doubt = true, "An import block names it, and guard does not know what that object is like."
			} else if c.mayHaveExisted(r.At) {
				one.Doubt = "Guard cannot list the old instances, so this one may exist already."
			}
			c.add(one)
			c.index(one)
		}
	}
}

func (c *comparison) index(one *Instance) {
	for _, block := range slices.Compact([]string{one.At.Block(), one.At.WithoutKey().String()}) {
		c.byBlock[block] = append(c.byBlock[block], one)
	}
}

// settle adds an old instance that has been followed. by is the last block that moved it, or nil.
func (c *comparison) settle(one *Instance, by *moves.Statement) {
	action := tfjson.ActionNoop
	if one.by = by; one.After == nil {
		c.losingBlocks[one.Before.At.Block()] = true
		if open := moves.Undecided(c.After.Deployment.Root.Locate(one.At)); open != nil {
			c.Undecided = append(c.Undecided, Undecided{At: one.Before.At, Reason: whyOpen(open), MayLose: true})
			return
		}
		if one.Loss, action = c.inventory.LossOfInstance(one.At, by), tfjson.ActionDelete; one.Loss == nil {
			action = tfjson.ActionForget
		}
	}
	one.Actions = tfjson.Actions{action}
	c.add(one)
	c.index(one)
}

// AreMadeAlike reports whether a value of the old side of a comparison is certain to be one of the new side.
func (s *Set) AreMadeAlike(was, is *eval.Value) bool {
	return s.compared.oldRecipes.Of(was).Compare(s.compared.newRecipes.Of(is)) == eval.Same
}

// ChangedOutputs returns the names of the root module's outputs that a comparison finds new, gone or perhaps changed.
func (s *Set) ChangedOutputs() (names []string) {
	old, current := s.compared.before.Deployment.Root, s.After.Deployment.Root
	was, is := old.Module.Config.Outputs, current.Module.Config.Outputs
	for _, name := range namesInEither(was, is) {
		if was[name] == nil || is[name] == nil || !s.AreMadeAlike(old.Output(name), current.Output(name)) {
			names = append(names, name)
		}
	}
	return names
}

// AsOneFolder returns a SameText that takes some folders, as path.module gives them, for one.
func AsOneFolder(folders []string) func(string) string {
	// The name of one folder can begin with that of another.
	slices.SortFunc(folders, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, folder := range folders {
		pairs = append(pairs, folder, "\x00")
	}
	return strings.NewReplacer(pairs...).Replace
}

// namesInEither returns the keys of two maps in order, each once.
func namesInEither[T any](before, after map[string]T) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	return slices.Compact(names)
}

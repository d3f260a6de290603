package change

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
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
}

// Between returns what an apply of one deployment does where another has been applied. It leads each old instance
// through the moved blocks of the new configuration, as the engines do, and compares the arguments of those that stay.
func Between(before, after *deployment.Deployment, options Options) *Set {
	if options.SameText == nil {
		options.SameText = func(text string) string { return text }
	}
	c := &comparison{
		Set: &Set{After: snapshot.Of(after), byAddress: map[string]*Instance{}}, Options: options,
		before: snapshot.Of(before), inventory: moves.InventoryOf(after.Tree.Root, nil, options.Engine),
		arrival: map[string]addrs.Address{}, newConditions: map[string][]*eval.Step{},
	}
	c.compared = c
	hasSameFiles := func(mod *module.Module) bool { return !c.isEdited(mod.Address) }
	c.oldRecipes = &eval.Recipes{Object: c.addressAfter, Text: c.SameText, HasSameFiles: hasSameFiles}
	c.newRecipes = &eval.Recipes{Text: c.SameText, HasSameFiles: hasSameFiles}

	for _, at := range c.before.Uninstalled {
		c.Undecided = append(c.Undecided, Undecided{at, "Guard does not have the old version of that module.", true})
	}
	c.follow(managed(c.before), managed(c.After))
	for _, open := range c.before.Open {
		c.followOpen(open)
	}
	// This comes last, as a reference is the same only if its target has arrived at the same address.
	for _, one := range c.Instances {
		// The arguments of two types have nothing to do with each other.
		if one.Before != nil && one.After != nil && one.Before.Type() == one.After.Type() {
			c.compareArguments(one)
		}
	}
	return c.Set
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
			c.add(&Instance{Transition: snapshot.Transition{After: r, Actions: r.Actions}, At: r.At, Address: r.Address})
		}
	}
}

// settle adds an old instance that has been followed. by is the last block that moved it, or nil.
func (c *comparison) settle(one *Instance, by *moves.Statement) {
	action := tfjson.ActionNoop
	if one.After == nil {
		if open := moves.Undecided(c.After.Deployment.Root.Locate(one.At)); open != nil {
			c.Undecided = append(c.Undecided, Undecided{one.Before.At, whyOpen(open), true})
			return
		}
		if one.Loss, action = c.inventory.LossOfInstance(one.At, by), tfjson.ActionDelete; one.Loss == nil {
			action = tfjson.ActionForget
		}
	}
	one.Actions = tfjson.Actions{action}
	c.add(one)
}

package change

import (
	"fmt"
	"iter"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// terraformData is in no catalog, as it is part of the engines.
var terraformData = &facts.TypeBehaviour{Parts: map[string]*facts.Part{
	"input":            {Effect: facts.Updates},
	"triggers_replace": {Effect: facts.Replaces},
	"id":               {IsComputed: true, IsReadOnly: true},
	"output":           {IsComputed: true, IsReadOnly: true},
}}

func behaviourOf(r *snapshot.Resource) *facts.TypeBehaviour {
	if r.Type() == "terraform_data" {
		return terraformData
	}
	return facts.Behaviour(r.Provider, r.Type())
}

// decide works out what an apply does to an instance that both sides have, once. What it refers to is decided on the
// way, since an ID that is replaced changes every argument that has it.
func (c *comparison) decide(one *Instance) *Instance {
	if one.isDecided || one.Before == nil || one.After == nil {
		return one
	}
	one.isDecided = true
	if one.Before.Type() != one.After.Type() || one.Before.Provider != one.After.Provider {
		one.MayDestroy, one.Doubt = true, "It gets another type or another provider, which decides what becomes of it."
		return one
	}
	_, block := one.After.Source()
	d := &differ{comparison: c, one: one, behaviour: behaviourOf(one.After), ignored: block.IgnoredPaths()}
	d.isExact = d.behaviour == terraformData
	d.compareArguments()
	d.compareProviders()
	d.compareNamedFiles()
	d.compareSensitivity()
	c.followTriggers(one)

	if one.isUpdated {
		one.Actions = tfjson.Actions{tfjson.ActionUpdate}
	}
	decisive := one.Decisive()
	switch {
	case decisive == nil:
	case decisive.gravity() == replaces:
		one.Actions = c.replacementOf(one, block)
		for _, argument := range one.Arguments {
			if argument.Forces() {
				one.Forcing = append(one.Forcing, []string{argument.Name})
			}
		}
	case decisive.gravity() != updates:
		one.MayDestroy, one.Doubt = decisive.gravity() == mayReplace, d.describeDoubt(*decisive)
	case facts.Of(one.At.Type()).HoldsData && c.usesOlderProvider(one.After, d.behaviour):
		// Providers learn to update in place, so an older one replaces more.
		one.MayDestroy, one.Doubt = true, fmt.Sprintf("Version %s of its provider changes %s in place, and the lock has an older "+
			"major version.", d.behaviour.ProviderVersion, decisive.Name)
	}
	return one
}

// Decisive returns the first of the arguments with the gravest effect, or nil. One whose cause is in the instance's
// own inputs comes before one that only follows from another instance.
func (c *Instance) Decisive() *Argument {
	var decisive *Argument
	for i, argument := range c.Arguments {
		if decisive == nil || argument.gravity() > decisive.gravity() ||
			argument.gravity() == decisive.gravity() && argument.Upstream == nil && decisive.Upstream != nil {
			decisive = &c.Arguments[i]
		}
	}
	return decisive
}

func (c *comparison) replacementOf(one *Instance, block *module.Resource) tfjson.Actions {
	switch {
	case block.ForgetsInstances() && c.Engine == module.OpenTofu:
		return tfjson.Actions{tfjson.ActionForget, tfjson.ActionCreate}
	case block.CreateBeforeDestroy || c.createsFirst()[one.At.Block()] != "":
		return tfjson.Actions{tfjson.ActionCreate, tfjson.ActionDelete}
	}
	return tfjson.Actions{tfjson.ActionDelete, tfjson.ActionCreate}
}

func (d *differ) describeDoubt(argument Argument) string {
	change := "Its " + argument.Name + " changes"
	if !argument.IsCertain {
		change = "Only a plan can tell whether its " + argument.Name + " changes"
	}
	switch {
	case argument.Effect == facts.Updates:
		return change + "."
	case argument.Effect == facts.Replaces:
		return change + ", which would force a replacement."
	case argument.Effect == facts.ReplacesSometimes:
		return change + ", which forces a replacement for some values."
	case d.behaviour == nil:
		return change + ", and guard does not know what forces a replacement of this type."
	}
	return change + ", and guard does not know whether that forces a replacement."
}

func (c *comparison) usesOlderProvider(r *snapshot.Resource, behaviour *facts.TypeBehaviour) bool {
	asked, unknown := version.NewVersion(behaviour.ProviderVersion)
	for address, text := range c.lockedProviders() {
		locked, invalid := version.NewVersion(text)
		if unknown == nil && invalid == nil && module.WithoutRegistry(address) == r.Provider && locked.Segments()[0] < asked.Segments()[0] {
			return true
		}
	}
	return false
}

// compareNamedFiles is for a file that the provider reads itself, such as the source of an object in a bucket.
func (d *differ) compareNamedFiles() {
	instance, block := d.one.After.Source()
	for name, value := range d.changedFilesIn(instance, block) {
		if isIgnored, _ := block.IgnoresChanges(name); !isIgnored && !d.isExact {
			d.record(d.positionOf(name), value, value, unsure)
		}
	}
}

// changedFilesIn yields the values in a block that name a file which has changed, each with its argument's name.
func (c *comparison) changedFilesIn(instance *eval.Instance, block *module.Resource) iter.Seq2[string, *eval.Value] {
	return func(yield func(string, *eval.Value) bool) {
		if c.NamesChangedFile == nil {
			return
		}
		for path, part := range snapshot.PartsOf(instance, block) {
			if c.NamesChangedFile(part.Argument.Name, part.Value) && !yield(snapshot.ArgumentOf(path), part.Value) {
				return
			}
		}
	}
}

// compareSensitivity is for a value that only becomes sensitive, or ceases to be. The engines plan an update for that,
// unless the provider's schema had it sensitive anyway.
func (d *differ) compareSensitivity() {
	if len(d.one.Arguments) > 0 {
		return
	}
	oldInstance, oldBlock := d.one.Before.Source()
	newInstance, newBlock := d.one.After.Source()
	for _, argument := range newBlock.SortedArguments() {
		earlier := oldBlock.Arguments[argument.Name]
		if earlier == nil || module.IsMetaArgument("resource", argument.Name) {
			continue
		}
		if was, is := oldInstance.Argument(earlier).Value, newInstance.Argument(argument).Value; was.ContainsMarked() != is.ContainsMarked() {
			d.one.addArgument(Argument{Name: argument.Name, Before: was, After: is, Likeness: eval.Unsure, Effect: facts.Updates})
		}
	}
}

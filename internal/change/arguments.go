package change

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// An Argument is one that an instance gets another value for, with the first part of it that differs.
type Argument struct {
	Name string
	// Before or After has no Value where the part is absent.
	Before, After snapshot.Part
}

// compareArguments finds what changes in an instance that stays.
func (c *comparison) compareArguments(one *Instance) {
	before, after := one.Before.Parts(), one.After.Parts()
	paths := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)))))
	// Where one side has an unknown and the other has nothing at that path, the other's parts below it may be the same.
	open := map[string]bool{}
	for _, path := range paths {
		was, is := before[path], after[path]
		if was.Value == nil && !is.IsKnown() || is.Value == nil && !was.IsKnown() {
			open[path] = true
		}
	}
	isChanged, isUndecided := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		found := Argument{snapshot.ArgumentOf(path), before[path], after[path]}
		switch likeness := c.compareParts(one, found); {
		case likeness == eval.Unsure:
			isUndecided[found.Name] = true
		case likeness == eval.Different && !isChanged[found.Name] && !snapshot.IsAtOrBelow(path, open):
			one.Arguments, isChanged[found.Name] = append(one.Arguments, found), true
			one.Actions = tfjson.Actions{tfjson.ActionUpdate}
		}
	}
	one.UndecidedArguments = slices.DeleteFunc(slices.Sorted(maps.Keys(isUndecided)), func(name string) bool { return isChanged[name] })
}

func (c *comparison) compareParts(one *Instance, found Argument) eval.Likeness {
	was, wasKnown := found.Before.Text()
	is, isKnown := found.After.Text()
	switch {
	case wasKnown != isKnown:
		return eval.Unsure
	case !isKnown:
		return c.compareUnknown(one, found)
	case was == is || c.SameText(was) == c.SameText(is):
		return eval.Same
	}
	return eval.Different
}

// compareUnknown compares the two sides of a part that neither knows.
func (c *comparison) compareUnknown(one *Instance, found Argument) eval.Likeness {
	before, after := found.Before, found.After
	oldInstance, oldBlock := one.Before.Source()
	newInstance, newBlock := one.After.Source()
	isDynamicBlock := func(block *module.Resource, part snapshot.Part) bool {
		return block.Arguments[found.Name] == nil && part.Argument.Name == "for_each"
	}
	if isDynamicBlock(oldBlock, before) || isDynamicBlock(newBlock, after) {
		// The part is only the for_each, and the content counts too. If that differs, there may still be no block.
		was := c.oldRecipes.OfSetting(oldInstance, &oldBlock.Body, found.Name)
		if was.Compare(c.newRecipes.OfSetting(newInstance, &newBlock.Body, found.Name)) == eval.Same {
			return eval.Same
		}
		return eval.Unsure
	}
	likeness := c.oldRecipes.OfArgument(before.Value).Compare(c.newRecipes.OfArgument(after.Value))
	// Two things that a plan reads are often one value, such as the name and the id of data.aws_region.
	areComputed := before.IsAfterApply() && after.IsAfterApply()
	if likeness == eval.Different && !areComputed && !maps.Equal(subjectsOf(before), subjectsOf(after)) {
		return eval.Unsure
	}
	return likeness
}

// subjectsOf returns the addresses of all that makes a part unknown.
func subjectsOf(part snapshot.Part) map[string]bool {
	subjects := map[string]bool{}
	for _, cause := range part.Causes() {
		subjects[cause.Subject] = true
	}
	return subjects
}

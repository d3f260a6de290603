package patch

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// checkConsequences reads one tree as the patched files leave it, before any is written, and checks its graph.
func (p *planner) checkConsequences(tree *module.Tree, contents map[string][]byte) {
	patched, err := tree.WithFiles(contents)
	if err != nil {
		p.report(diag.FromError(err))
		return
	}
	p.confirm(tree, patched)
	waits := graph.New(patched, graph.Traits{})
	targets := slices.DeleteFunc(slices.Clone(p.targets), func(target graph.Resource) bool {
		return !contains(tree.Root, target.Module)
	})

	for _, target := range targets {
		if len(p.changes[target].after) == 0 {
			continue
		}
		if cycle := waits.Cycle(target.Address()); cycle != nil {
			p.report(p.changes[target].blame(cycle[1]).locate(diag.Errorf(CodeCycle,
				"The patch would make %s wait for itself\n"+
					"Each of these would wait for the next:\n  %s\n\n"+
					"Narrow targets or after, or break the cycle with remove_depends_on.",
				target.Address(), strings.Join(cycle, "\n  ")), "after"))
			return
		}
	}
	for _, found := range p.matches {
		if found.patch.tree == tree && len(found.after) > 0 {
			p.report(waits.ProveResources(found.after, found.targets)...)
		}
	}
	for _, target := range targets {
		p.warnOfRemainingOrder(waits, target)
	}
	p.checkCreateBeforeDestroy(p.graphs[tree], waits, targets)
	p.warnOfDeferredData(p.graphs[tree], waits, targets)
}

// warnOfDeferredData names the data sources that an order reaches although they are no targets.
func (p *planner) warnOfDeferredData(authored, patched *graph.Graph, targets []graph.Resource) {
	ordered := slices.DeleteFunc(slices.Clone(targets), func(target graph.Resource) bool {
		return len(p.changes[target].after) == 0
	})
	if len(ordered) == 0 {
		return
	}
	before, after := authored.DeferringResources(), patched.DeferringResources()
	for _, target := range ordered {
		delete(after, target.Address())
	}
	for _, found := range p.matches {
		var deferred, causes []string
		for address, resources := range after {
			for _, first := range found.after {
				_, now := slices.BinarySearch(resources, first.Address())
				if _, already := slices.BinarySearch(before[address], first.Address()); now && !already {
					deferred, causes = append(deferred, address), append(causes, first.Address())
				}
			}
		}
		if len(deferred) == 0 || !slices.ContainsFunc(found.targets, func(target graph.Resource) bool {
			return slices.Contains(ordered, target)
		}) {
			continue
		}
		p.report(found.patch.locate(diag.Warningf(CodeDefersData, "The order of %s also defers data sources\n"+
			"These wait for a target, through a depends_on or a condition:\n  %s\n\n"+
			"Whenever %s has a change, they are now read only at apply, "+
			"which can replace the resources that use them. "+
			"If a module's depends_on is the cause, replace it with a patch that orders only that module's resources.",
			found.patch.Block, strings.Join(diag.Abridged(sortedOnce(deferred), 10, "other data source"), "\n  "),
			diag.Join(diag.Abridged(sortedOnce(causes), 10, "other resource"), "or")), "after"))
	}
}

// blame returns the patch that makes the resource wait for an address, or else the first that changes it.
func (c *change) blame(address string) *Patch {
	for first, patch := range c.after {
		if first.Address() == address {
			return patch
		}
	}
	return c.by
}

// warnOfNoEffect leaves out a patch whose arguments are null or empty, which is how variables switch one off.
func (p *planner) warnOfNoEffect(found match) {
	patch := found.patch
	isSet := func(name string) bool { return patch.declared.Block.Arguments[name] != nil }
	if !slices.ContainsFunc(changingArguments, isSet) {
		p.report(patch.locate(diag.Warningf(CodeNoEffect, "%s changes nothing\nSet %s directly in the block.",
			patch.Block, diag.Join(changingArguments, "or")), ""))
	}
	removesAny := slices.ContainsFunc(found.targets, func(target graph.Resource) bool {
		return slices.ContainsFunc(dependsOnEntries(target.Config()), func(entry hcl.Expression) bool {
			return slices.Contains(found.notAfter, dependencyAddress(target.Module, entry))
		})
	})
	if len(found.notAfter) > 0 && !removesAny {
		p.report(patch.locate(diag.Warningf(CodeNoEffect, "remove_depends_on of %s removes nothing\n"+
			"No target lists what it matches in its own depends_on. "+
			"The depends_on of a module block cannot be patched.",
			patch.Block), "remove_depends_on"))
	}
}

func (p *planner) warnOfRemainingOrder(patched *graph.Graph, target graph.Resource) {
	notAfter := p.changes[target].notAfter
	for _, address := range slices.Sorted(maps.Keys(notAfter)) {
		if at, waits := patched.FirstReference(target.Address(), address); waits {
			p.report(diag.Warningf(CodeStillWaits,
				"%s still waits for %s\n%s removes only entries of the target's own depends_on. "+
					"The reference to %s at %s also leads there.",
				target.Address(), address, notAfter[address].Block, at.Symbol, diag.Place(at.Range)).
				About(target.Address()).At(notAfter[address].rangeOf("remove_depends_on")))
		}
	}
}

// checkCreateBeforeDestroy follows the setting to all that the engines force it on.
func (p *planner) checkCreateBeforeDestroy(authored, patched *graph.Graph, targets []graph.Resource) {
	before, after := authored.InheritedCreateBeforeDestroy(), patched.InheritedCreateBeforeDestroy()
	for _, target := range targets {
		setting, isSet := p.changes[target].lifecycle["create_before_destroy"]
		if dependant := after[target.Address()]; isSet && setting.value == "false" && dependant != "" {
			p.report(setting.by.locate(diag.Errorf(CodeConflict, "create_before_destroy cannot be turned off for %s\n"+
				"%s has that setting and depends on it, so the engine forces it on both. Turn it off there too.",
				target.Address(), dependant), "create_before_destroy"))
			delete(after, target.Address())
		}
	}
	heirs := map[string][]string{}
	for _, address := range slices.Sorted(maps.Keys(after)) {
		if before[address] == "" {
			heirs[after[address]] = append(heirs[after[address]], address)
		}
	}
	for _, dependant := range slices.Sorted(maps.Keys(heirs)) {
		p.warnOfHeirs(dependant, heirs[dependant])
	}
}

// An order after a whole module can reach a hundred resources, which then share one warning.
const mostHeirsApart = 3

func (p *planner) warnOfHeirs(dependant string, heirs []string) {
	const risk = "its successor is created first, which fails if the two cannot exist together."
	if len(heirs) > mostHeirsApart {
		p.report(diag.Warningf(CodeInheritsLifecycle, "%d resources inherit create_before_destroy\n"+
			"With the patches, %s has that setting and depends on %s. When one of them is replaced, "+risk,
			len(heirs), dependant, diag.Join(diag.Abridged(heirs, mostHeirsApart, ""), "and")).About(dependant))
		return
	}
	for _, address := range heirs {
		p.report(diag.Warningf(CodeInheritsLifecycle, "%s inherits create_before_destroy\n"+
			"With the patches, %s has that setting and depends on it. When it is replaced, "+risk,
			address, dependant).About(address))
	}
}

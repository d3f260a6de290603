package patch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/order"
)

// A wish is what all the patches together ask of one resource. Each part remembers the patch that asked for it.
type wish struct {
	// by is the first patch that changes the resource.
	by    *Patch
	after map[order.Resource]*Patch
	// notAfter has the addresses of the resources, data sources and modules that remove_depends_on names.
	notAfter map[string]*Patch
	// lifecycle has prevent_destroy and create_before_destroy, and set the arguments.
	lifecycle, set map[string]setting
	ignored        map[string]bool
}

type setting struct {
	value string
	by    *Patch
}

func (w *wish) firstInOrder() []order.Resource {
	return slices.SortedFunc(maps.Keys(w.after), func(a, b order.Resource) int { return strings.Compare(a.Address(), b.Address()) })
}

// A match is what the patterns of a patch name, relative to one module.
type match struct {
	patch *Patch
	// targets is empty for a patch that only sets polyfill, and calls for one that does not.
	targets, after []order.Resource
	calls          []*module.Module
	notAfter       []string
}

func (p *Patch) changesResources() bool {
	return len(p.After)+len(p.RemoveDependsOn)+len(p.IgnoreChanges)+len(p.Set) > 0 || p.PreventDestroy != nil || p.CreateBeforeDestroy != nil
}

// match applies the patterns in each module that is in the patch's folder.
func (p *Patch) match(graph *order.Graph) ([]match, diag.Diagnostics) {
	bases := []*module.Module{p.tree.Root}
	if p.Dir != "" {
		var err error
		if bases, err = p.tree.Find(p.Dir); err != nil {
			return nil, diag.Diagnostics{p.locate(diag.FromError(err), "dir")}
		}
	}
	var matches []match
	var problems diag.Diagnostics
	for _, base := range bases {
		found := match{patch: p}
		locate := func(argument string, unmatched diag.Diagnostics) {
			for _, failure := range unmatched {
				problems = append(problems, p.locate(failure, argument))
			}
		}
		var unmatched diag.Diagnostics
		switch {
		case p.Polyfill && !p.changesResources():
		case p.changesResources():
			found.targets, unmatched = graph.Match(base, "targets", p.Targets)
		default:
			// A patch that is switched off by its variables can be meant for either resources or module calls.
			if found.targets, unmatched = graph.Match(base, "targets", p.Targets); len(unmatched) > 0 {
				if _, noCalls := matchCalls(p.tree, base, p.Targets); len(noCalls) == 0 {
					unmatched = nil
				}
			}
		}
		locate("targets", unmatched)
		if p.Polyfill {
			found.calls, unmatched = matchCalls(p.tree, base, p.Targets)
			locate("targets", unmatched)
		}
		found.after, unmatched = graph.Match(base, "after", p.After)
		locate("after", unmatched)
		found.notAfter, unmatched = matchDependencies(p.tree, graph, base, p.RemoveDependsOn)
		locate("remove_depends_on", unmatched)
		matches = append(matches, found)
	}
	return matches, problems
}

// within returns the modules in and below base.
func within(tree *module.Tree, base *module.Module) []*module.Module {
	return slices.DeleteFunc(slices.Clone(tree.Modules), func(mod *module.Module) bool { return !contains(base, mod) })
}

func relativeAddress(base *module.Module, address string) string {
	return strings.TrimPrefix(strings.TrimPrefix(address, base.Address), ".")
}

func matchCalls(tree *module.Tree, base *module.Module, patterns []string) (calls []*module.Module, unmatched diag.Diagnostics) {
	candidates := within(tree, base)[1:]
	addresses := make([]string, len(candidates))
	for i, mod := range candidates {
		addresses[i] = relativeAddress(base, mod.Address)
	}
	for _, text := range patterns {
		pattern, before := module.NewPattern(text), len(calls)
		for i, address := range addresses {
			if pattern.Covers(address) {
				calls = append(calls, candidates[i])
			}
		}
		if len(calls) == before {
			advice := "With polyfill, targets are the addresses of module calls, such as module.legacy."
			if nearest, found := diag.Nearest(text, addresses); found {
				advice = fmt.Sprintf("Did you mean %q?", nearest)
			}
			unmatched = append(unmatched, diag.Errorf(module.CodeNoMatch, "%q matches no module call in %s\n%s", text, base.Name(), advice))
		}
	}
	return calls, unmatched
}

// matchDependencies returns the addresses of all that a depends_on can name and that a pattern covers.
func matchDependencies(tree *module.Tree, graph *order.Graph, base *module.Module, patterns []string) (matched []string, unmatched diag.Diagnostics) {
	for _, text := range patterns {
		pattern, before := module.NewPattern(text), len(matched)
		for _, mod := range within(tree, base) {
			if mod != base && pattern.Covers(relativeAddress(base, mod.Address)) {
				matched = append(matched, mod.Address)
			}
			for symbol := range mod.Config.Resources {
				if address := mod.AddressOf(symbol); pattern.Covers(relativeAddress(base, address)) {
					matched = append(matched, address)
				}
			}
		}
		if len(matched) == before {
			_, failures := graph.Match(base, "remove_depends_on", []string{text})
			unmatched = append(unmatched, failures...)
		}
	}
	slices.Sort(matched)
	return matched, unmatched
}

// addWishes merges a patch into what the earlier ones ask of its targets.
func (p *planner) addWishes(found match) {
	patch := found.patch
	if !patch.changesResources() {
		return
	}
	for _, target := range found.targets {
		if !target.Module.InPackage() {
			p.report(patch.locate(diag.Errorf(CodeOwnCode, "%s is in your own code\n"+
				"Guard patches only modules that init downloads. Edit the resource at %s, or narrow targets.",
				target.Address(), diag.Place(target.Config().Range)), "targets"))
			continue
		}
		wanted := p.wishes[target]
		if wanted == nil {
			wanted = &wish{
				by: patch, after: map[order.Resource]*Patch{}, notAfter: map[string]*Patch{},
				lifecycle: map[string]setting{}, set: map[string]setting{}, ignored: map[string]bool{},
			}
			p.wishes[target], p.targets = wanted, append(p.targets, target)
		}
		for _, first := range found.after {
			if first == target {
				p.report(patch.locate(diag.Errorf(order.CodeOverlap, "Both \"targets\" and \"after\" match %s\n"+
					"A resource cannot wait for itself. Narrow the patterns.", target.Address()), "after"))
			}
			wanted.after[first] = patch
		}
		for _, address := range found.notAfter {
			wanted.notAfter[address] = patch
		}
		for _, entry := range patch.IgnoreChanges {
			wanted.ignored[cmp.Or(attributePath(entry), ignoreAll)] = true
		}
		if patch.PreventDestroy != nil {
			p.addSetting(target, wanted.lifecycle, "prevent_destroy", setting{strconv.FormatBool(*patch.PreventDestroy), patch})
		}
		if patch.CreateBeforeDestroy != nil {
			p.addSetting(target, wanted.lifecycle, "create_before_destroy", setting{strconv.FormatBool(*patch.CreateBeforeDestroy), patch})
		}
		for _, name := range slices.Sorted(maps.Keys(patch.Set)) {
			p.addSetting(target, wanted.set, name, setting{patch.Set[name], patch})
		}
	}
}

func (p *planner) addSetting(target order.Resource, settings map[string]setting, name string, added setting) {
	if earlier, isSet := settings[name]; isSet && earlier.value != added.value {
		p.report(added.by.locate(diag.Errorf(CodeConflict, "Two patches give %s of %s different values\n"+
			"They are %s and %s. Make them agree, or narrow their targets.", name, target.Address(), earlier.by.Block, added.by.Block), name))
	}
	settings[name] = added
}

// checkWish refuses an order that is both added and removed, and an edit that would reach a resource which is to stay as it is.
func (p *planner) checkWish(target order.Resource) {
	wanted := p.wishes[target]
	for _, first := range wanted.firstInOrder() {
		if remover := wanted.notAfter[first.Address()]; remover != nil {
			p.report(remover.locate(diag.Errorf(CodeConflict, "The order of %s after %s is both added and removed\n"+
				"%s adds it, and %s removes it.", target.Address(), first.Address(), wanted.after[first].Block, remover.Block), "remove_depends_on"))
		}
	}
	own := p.inPlaceEdits(target)
	for _, twin := range p.folderOf(target.Module).modules {
		if other := (order.Resource{Module: twin, Symbol: target.Symbol}); own != "" && p.inPlaceEdits(other) != own {
			p.report(wanted.by.locate(diag.Errorf(CodeShared, "Patching %s would also change %s\n"+
				"The two calls share the folder %s, so they have one resource block. Give both the same patch. Only after can tell them apart.",
				target.Address(), other.Address(), twin.Installed.Dir), "targets"))
			return
		}
	}
}

// inPlaceEdits describes the edits that reach every call of the resource's folder, for comparison.
func (p *planner) inPlaceEdits(target order.Resource) string {
	wanted := p.wishes[target]
	if wanted == nil {
		return ""
	}
	var edits []string
	for prefix, settings := range map[string]map[string]setting{"lifecycle.": wanted.lifecycle, "set.": wanted.set} {
		for name, set := range settings {
			edits = append(edits, prefix+name+"="+set.value)
		}
	}
	for path := range wanted.ignored {
		edits = append(edits, "ignore."+path)
	}
	for _, entry := range dependsOnEntries(target.Config()) {
		if wanted.removes(target.Module, entry) {
			edits = append(edits, "remove."+entry.Range().String())
		}
	}
	slices.Sort(edits)
	return strings.Join(edits, "\n")
}

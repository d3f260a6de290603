package patch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A match is what the patterns of a patch name, relative to one module.
type match struct {
	patch *Patch
	// targets is empty for a patch that changes only module calls, and calls for one that changes only resources.
	targets, after []graph.Resource
	calls          []*module.Module
	notAfter       []string
}

func (p *Patch) changesLifecycle() bool {
	return len(p.IgnoreChanges) > 0 || p.PreventDestroy != nil || p.CreateBeforeDestroy != nil
}

func (p *Patch) changesResources() bool {
	return len(p.After)+len(p.RemoveDependsOn)+len(p.Set)+len(p.Blocks)+len(p.Remove) > 0 || p.changesLifecycle()
}

func (p *Patch) changesCalls() bool {
	return p.Polyfill || p.RequiredVersion != "" || len(p.ProviderVersions) > 0 || p.Diff != ""
}

// basesIn returns the modules that the patterns are relative to, which are all that are in the patch's folder.
func (p *Patch) basesIn(tree *module.Tree) ([]*module.Module, diag.Diagnostics) {
	if p.Dir == "" {
		return []*module.Module{tree.Root}, nil
	}
	bases, err := tree.Find(p.Dir)
	if err != nil {
		return nil, diag.Diagnostics{p.locate(diag.FromError(err), "dir")}
	}
	return bases, nil
}

// match applies the patterns in each base.
func (p *Patch) match(waits *graph.Graph) ([]match, diag.Diagnostics) {
	bases, problems := p.basesIn(p.tree)
	var matches []match
	for _, base := range bases {
		found := match{patch: p}
		locate := func(argument string, unmatched diag.Diagnostics) {
			for _, failure := range unmatched {
				problems = append(problems, p.locate(failure, argument))
			}
		}
		var unmatched diag.Diagnostics
		if p.changesResources() || !p.changesCalls() {
			found.targets, unmatched = matchTargets(p.tree, waits, base, p.Targets)
		}
		// A patch that is switched off by its variables can be meant for either resources or module calls.
		if len(unmatched) > 0 && !p.changesResources() {
			if _, noCalls := matchCalls(p.tree, base, p.Targets); len(noCalls) == 0 {
				unmatched = nil
			}
		}
		locate("targets", unmatched)
		if p.changesCalls() {
			found.calls, unmatched = matchCalls(p.tree, base, p.Targets)
			locate("targets", unmatched)
		}
		found.after, unmatched = waits.Match(base, "after", p.After)
		locate("after", unmatched)
		found.notAfter, unmatched = matchDependencies(p.tree, waits, base, p.RemoveDependsOn)
		locate("remove_depends_on", unmatched)
		matches = append(matches, found)
	}
	return matches, problems
}

// matchTargets returns the managed resources that the patterns cover, and the data sources that they name.
func matchTargets(
	tree *module.Tree, waits *graph.Graph, base *module.Module, patterns []string,
) (targets []graph.Resource, unmatched diag.Diagnostics) {
	var managed []string
	var dataSources []graph.Resource
	for _, text := range patterns {
		modules, name, namesData := splitDataPattern(text)
		if namesData {
			// If it covers a managed resource, then data is the name of a module there.
			covered, _ := waits.Match(base, "targets", []string{text})
			namesData = len(covered) == 0
		}
		if !namesData {
			managed = append(managed, text)
			continue
		}
		matched, addresses := matchDataSources(tree, base, modules, name)
		if dataSources = append(dataSources, matched...); len(matched) == 0 {
			advice := cmp.Or(diag.DidYouMean(text, addresses),
				"If it used to match, a new version of a module may have renamed it.")
			unmatched = append(unmatched, diag.Errorf(module.CodeNoMatch,
				"%q matches no data source in %s or below it\n%s",
				text, base.Name(), advice))
		}
	}
	targets, failures := waits.Match(base, "targets", managed)
	return append(targets, dataSources...), append(failures, unmatched...)
}

// splitDataPattern splits a pattern that ends in data.TYPE.NAME around the word data. modules is empty or ends in a
// dot.
func splitDataPattern(pattern string) (modules, name string, namesData bool) {
	segments := strings.Split(pattern, ".")
	at := len(segments) - 3
	if at < 0 || segments[at] != "data" {
		return "", "", false
	}
	// A module can be named module too, so every second one of a row is a name.
	isModuleName := false
	for i := at - 1; i >= 0 && segments[i] == "module"; i-- {
		isModuleName = !isModuleName
	}
	name = strings.Join(segments[at+1:], ".")
	return strings.TrimSuffix(pattern, "data."+name), name, !isModuleName
}

// matchDataSources takes the parts of a pattern. It also returns the addresses of all data sources in and below base.
func matchDataSources(
	tree *module.Tree, base *module.Module, modules, name string,
) (matched []graph.Resource, addresses []string) {
	for _, mod := range within(tree, base) {
		for symbol := range mod.Config.Resources {
			if symbol.Kind != addrs.Data {
				continue
			}
			address := relativeAddress(base, mod.AddressOf(symbol))
			addresses = append(addresses, address)
			if addrs.NewPattern(modules).Matches(strings.TrimSuffix(address, symbol.String())) &&
				addrs.NewPattern(name).Matches(symbol.Name) {
				matched = append(matched, graph.Resource{Module: mod, Symbol: symbol})
			}
		}
	}
	slices.SortFunc(matched, byAddress)
	slices.Sort(addresses)
	return matched, addresses
}

func byAddress(a, b graph.Resource) int { return strings.Compare(a.Address(), b.Address()) }

// sortedOnce returns the names in order, each once.
func sortedOnce(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// within returns the modules in and below base.
func within(tree *module.Tree, base *module.Module) []*module.Module {
	return slices.DeleteFunc(slices.Clone(tree.Modules), func(mod *module.Module) bool { return !contains(base, mod) })
}

func relativeAddress(base *module.Module, address string) string {
	return strings.TrimPrefix(strings.TrimPrefix(address, base.Address), ".")
}

func matchCalls(
	tree *module.Tree, base *module.Module, patterns []string,
) (calls []*module.Module, unmatched diag.Diagnostics) {
	candidates := within(tree, base)[1:]
	addresses := lists.Map(candidates, func(mod *module.Module) string { return relativeAddress(base, mod.Address) })
	for _, text := range patterns {
		pattern, before := addrs.NewPattern(text), len(calls)
		for i, address := range addresses {
			if pattern.Covers(address) {
				calls = append(calls, candidates[i])
			}
		}
		if len(calls) == before {
			advice := cmp.Or(diag.DidYouMean(text, addresses), "With polyfill, required_version, provider_versions or diff, "+
				"targets are the addresses of module calls, such as module.legacy.")
			unmatched = append(unmatched, diag.Errorf(module.CodeNoMatch, "%q matches no module call in %s\n%s", text,
				base.Name(), advice))
		}
	}
	return calls, unmatched
}

// matchDependencies returns the addresses of all that a depends_on can name and that a pattern covers.
func matchDependencies(
	tree *module.Tree, waits *graph.Graph, base *module.Module, patterns []string,
) (matched []string, unmatched diag.Diagnostics) {
	for _, text := range patterns {
		pattern, before := addrs.NewPattern(text), len(matched)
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
			_, failures := waits.Match(base, "remove_depends_on", []string{text})
			unmatched = append(unmatched, failures...)
		}
	}
	slices.Sort(matched)
	return matched, unmatched
}

package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A match is what the patterns of a patch name, relative to one module.
type match struct {
	patch *Patch
	// targets is empty for a patch that only sets polyfill, and calls for one that does not.
	targets, after []graph.Resource
	calls          []*module.Module
	notAfter       []string
}

func (p *Patch) changesResources() bool {
	return len(p.After)+len(p.RemoveDependsOn)+len(p.IgnoreChanges)+len(p.Set) > 0 || p.PreventDestroy != nil ||
		p.CreateBeforeDestroy != nil
}

// match applies the patterns in each module that is in the patch's folder.
func (p *Patch) match(waits *graph.Graph) ([]match, diag.Diagnostics) {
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
			found.targets, unmatched = waits.Match(base, "targets", p.Targets)
		default:
			// A patch that is switched off by its variables can be meant for either resources or module calls.
			if found.targets, unmatched = waits.Match(base, "targets", p.Targets); len(unmatched) > 0 {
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
		found.after, unmatched = waits.Match(base, "after", p.After)
		locate("after", unmatched)
		found.notAfter, unmatched = matchDependencies(p.tree, waits, base, p.RemoveDependsOn)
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

func matchCalls(
	tree *module.Tree, base *module.Module, patterns []string,
) (calls []*module.Module, unmatched diag.Diagnostics) {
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
			_, failures := waits.Match(base, "remove_depends_on", []string{text})
			unmatched = append(unmatched, failures...)
		}
	}
	slices.Sort(matched)
	return matched, unmatched
}

package order

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// match returns the managed resources in and below a module that any pattern matches, in the graph's order.
func (g *Graph) match(base *scope, argument string, patterns []string) (matched []*resource, failures diag.Diagnostics) {
	candidates := g.managed[base.from:base.to]
	addresses := make([]string, len(candidates))
	for i, r := range candidates {
		addresses[i] = strings.TrimPrefix(r.address(), base.prefix())
	}

	chosen := make([]bool, len(candidates))
	for index, pattern := range patterns {
		parsed, found := module.NewPattern(pattern), false
		for i, address := range addresses {
			if parsed.Covers(address) {
				chosen[i], found = true, true
			}
		}
		if !found {
			failures = append(failures, diag.FromText(module.CodeNoMatch, diag.Error, g.noMatch(base, pattern, addresses)).
				OnPath(cty.GetAttrPath(argument).IndexInt(index)))
		}
	}
	for i, r := range candidates {
		if chosen[i] {
			matched = append(matched, r)
		}
	}
	return matched, failures
}

func (g *Graph) noMatch(base *scope, pattern string, addresses []string) string {
	summary := fmt.Sprintf("%q matches no managed resource in %s\n", pattern, base.name())
	parsed, names := module.NewPattern(pattern), slices.Clone(addresses)
	for _, mod := range g.tree.Modules {
		inside, below := strings.CutPrefix(g.scopes[mod].prefix(), base.prefix())
		if !below {
			continue
		}
		name := strings.TrimSuffix(inside, ".")
		if name != "" && parsed.Matches(name) {
			return summary + name + " has no managed resources, and only those can be ordered."
		}
		names = append(names, name)
		for symbol := range mod.Config.Resources {
			if symbol.Kind == module.Data && parsed.Matches(inside+symbol.String()) {
				return summary + "It matches a data source, which is read at plan whatever it waits for. To hold one back, pass it a value through provider::guard::defer."
			}
		}
	}

	if base.parent != nil && strings.HasPrefix(pattern, base.prefix()) {
		return summary + fmt.Sprintf("Patterns are relative to dir, so leave out %q.", base.prefix())
	}
	if nearest, found := diag.Nearest(pattern, names); found {
		return summary + fmt.Sprintf("Did you mean %q?", nearest)
	}
	return summary + "A pattern is an address as state list prints it, without instance keys, and * matches any run of characters. " +
		"If it used to match, a new version of a module may have renamed the resource."
}

func (s *scope) name() string {
	if s.parent == nil {
		return "the root module"
	}
	return s.mod.Address
}

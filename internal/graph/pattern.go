package graph

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// match returns the managed resources in and below a module that any pattern matches, in the graph's order.
func (g *Graph) match(
	base *scope, argument string, patterns []string,
) (matched []*resource, failures diag.Diagnostics) {
	candidates := g.managed[base.from:base.to]
	addresses := lists.Map(candidates, base.relativeAddress)

	chosen := make([]bool, len(candidates))
	for index, pattern := range patterns {
		parsed, found := addrs.NewPattern(pattern), false
		for i, address := range addresses {
			if parsed.Covers(address) {
				chosen[i], found = true, true
			}
		}
		if !found {
			message := g.noMatch(base, argument, pattern, addresses)
			failures = append(failures, diag.FromText(module.CodeNoMatch, diag.Error, message).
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

func (g *Graph) noMatch(base *scope, argument, pattern string, addresses []string) string {
	summary := fmt.Sprintf("%q matches no managed resource in %s or below it\n", pattern, base.name())
	parsed, names := addrs.NewPattern(pattern), slices.Clone(addresses)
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
			if symbol.Kind == addrs.Data && parsed.Matches(inside+symbol.String()) {
				if argument == "targets" {
					return summary + fmt.Sprintf("It matches a data source. To patch one, end the pattern in "+
						"data.TYPE.NAME, as in %q.", inside+symbol.String())
				}
				return summary + "It matches a data source, and only managed resources can be ordered. " +
					"A data source is read at plan unless it refers directly " +
					"to a resource that is changing, or has an unknown argument. " +
					"To defer one, pass it a value through provider::guard::defer."
			}
		}
	}

	if base.parent != nil && strings.HasPrefix(pattern, base.prefix()) {
		return summary + fmt.Sprintf("Patterns are relative to dir, so leave out %q.", base.prefix())
	}
	if renamed, found := inRenamedModule(pattern, addresses); found {
		return summary + fmt.Sprintf("Did you mean %q? A module block may have been renamed.", renamed)
	}
	// A renamed resource mostly keeps its type and its module, which also finds it for a pattern with a star.
	if dot := strings.LastIndex(pattern, "."); dot > 0 {
		sameType := addrs.NewPattern(pattern[:dot] + ".*")
		similar := slices.DeleteFunc(slices.Clone(addresses), func(address string) bool {
			return !sameType.Matches(address) || strings.HasSuffix(pattern[:dot], "module")
		})
		if len(similar) > 0 {
			return summary + fmt.Sprintf("Did you mean %q? A new version of a module may have renamed the resource.",
				diag.Closest(pattern[dot:], similar, path.Ext))
		}
	}
	return summary + cmp.Or(diag.DidYouMean(pattern, names), "A pattern is an address as state list prints it, without instance keys, "+
		"and * matches any run of characters. "+
		"If it used to match, a new version of a module may have renamed the resource.")
}

// inRenamedModule returns the pattern with another name for a module that does not exist, if it then matches an
// address.
func inRenamedModule(pattern string, addresses []string) (renamed string, found bool) {
	segments := strings.Split(pattern, ".")
	// What follows the name must tell resources apart, or any module would do.
	for i := 1; i < len(segments)-1 && strings.Trim(strings.Join(segments[i+1:], ""), "*") != ""; i++ {
		before, after := strings.Join(segments[:i], ".")+".", "."+strings.Join(segments[i+1:], ".")
		exists := slices.ContainsFunc(addresses, addrs.NewPattern(before+segments[i]+".*").Matches)
		if !strings.HasSuffix(before, "module.") || exists {
			continue
		}
		var names []string
		anyName := addrs.NewPattern(before + "*" + after)
		for _, address := range addresses {
			if anyName.Covers(address) {
				names = append(names, slices.DeleteFunc(strings.Split(address, "."), func(name string) bool {
					return name == "module" || !addrs.NewPattern(before+name+after).Covers(address)
				})...)
			}
		}
		if len(names) > 0 {
			return before + diag.Closest(segments[i], names, func(name string) string { return name }) + after, true
		}
	}
	return "", false
}

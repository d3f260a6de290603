package order

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// ValidatePattern returns an error that completes a sentence which begins with the pattern's place.
func ValidatePattern(pattern string) error {
	switch {
	case pattern == "":
		return errors.New("must not be empty")
	case strings.ContainsAny(pattern, "[]"):
		return errors.New("must not have an instance key: a pattern matches a whole block, so leave out the brackets and what is in them")
	case strings.ContainsAny(pattern, "\"' \t\r\n"):
		return errors.New("must be an address such as module.vpc.aws_route.nat, without quotes or spaces")
	}
	return nil
}

// matches reports whether a pattern, split at its stars, matches an address or a module on the way to it.
func matches(parts []string, address string) bool {
	for rest := address; strings.HasPrefix(rest, "module."); {
		_, after, _ := strings.Cut(strings.TrimPrefix(rest, "module."), ".")
		if after != "" && matchesWhole(parts, address[:len(address)-len(after)-1]) {
			return true
		}
		rest = after
	}
	return matchesWhole(parts, address)
}

func matchesWhole(parts []string, text string) bool {
	rest, begins := strings.CutPrefix(text, parts[0])
	if !begins || len(parts) == 1 {
		return begins && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}

// match returns the managed resources in and below a module that any pattern matches, in the graph's order.
func (g *Graph) match(base *scope, argument string, patterns []string) (matched []*resource, failures []Failure) {
	candidates := g.managed[base.from:base.to]
	addresses := make([]string, len(candidates))
	for i, r := range candidates {
		addresses[i] = strings.TrimPrefix(r.address(), base.prefix())
	}

	chosen := make([]bool, len(candidates))
	for index, pattern := range patterns {
		parts, found := strings.Split(pattern, "*"), false
		for i, address := range addresses {
			if matches(parts, address) {
				chosen[i], found = true, true
			}
		}
		if !found {
			failures = append(failures, Failure{Argument: argument, Index: index, Message: g.noMatch(base, pattern, addresses)})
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
	parts, names := strings.Split(pattern, "*"), slices.Clone(addresses)
	for _, mod := range g.tree.Modules {
		inside, below := strings.CutPrefix(g.scopes[mod].prefix(), base.prefix())
		if !below {
			continue
		}
		name := strings.TrimSuffix(inside, ".")
		if name != "" && matchesWhole(parts, name) {
			return summary + name + " has no managed resources, and only those can be ordered."
		}
		names = append(names, name)
		for symbol := range mod.Config.Resources {
			if symbol.Kind == module.Data && matchesWhole(parts, inside+symbol.String()) {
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

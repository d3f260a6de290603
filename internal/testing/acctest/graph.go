package acctest

import (
	"regexp"
	"slices"
	"strings"
)

var (
	dotEdge     = regexp.MustCompile(`(?m)"\[root\] (.*?)" -> "\[root\] (.*)"$`)
	managedNode = regexp.MustCompile(`^(module\.[^.]+\.)*(terraform_data|guard_anchor)\.[^. ]+$`)
)

// Graph runs graph with an option, and returns for each managed resource or instance all those that it reaches.
// Such a node's name is its address and then suffix.
func (w *Workspace) Graph(option, suffix string) map[string]map[string]bool {
	w.t.Helper()
	edges := map[string][]string{}
	for _, found := range dotEdge.FindAllStringSubmatch(w.Run("graph", option).OK().Stdout, -1) {
		edges[found[1]] = append(edges[found[1]], found[2])
	}
	addresses := map[string]string{}
	for name := range edges {
		if address, has := strings.CutSuffix(name, suffix); has && managedNode.MatchString(address) {
			addresses[name] = address
		}
	}

	reached := map[string]map[string]bool{}
	for name, address := range addresses {
		reached[address] = map[string]bool{}
		seen := map[string]bool{}
		for pending := slices.Clone(edges[name]); len(pending) > 0; pending = pending[1:] {
			if next := pending[0]; !seen[next] {
				seen[next], pending = true, append(pending, edges[next]...)
				if addresses[next] != "" {
					reached[address][addresses[next]] = true
				}
			}
		}
	}
	return reached
}

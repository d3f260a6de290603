package module

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// mostSuggested bounds the undeclared names of a module that get a suggestion, since each is compared with every
// declared one. A module with more lacks a whole file, and has no slips of the pen.
const mostSuggested = 100

// NearestTo returns the declared name that an undeclared symbol was most likely meant for, or "".
func (c *Config) NearestTo(undeclared addrs.Symbol) string {
	search := func(symbol addrs.Symbol) string {
		var names []string
		for _, declared := range c.Symbols(symbol.Kind) {
			names = append(names, declared.Name)
		}
		nearest, _ := diag.Nearest(symbol.Name, names)
		return nearest
	}
	// Going by the order of the files, and not that of the questions, gives the same answers in every run.
	c.findNearest.Do(func() {
		c.nearest = map[addrs.Symbol]string{}
		for _, reference := range c.References(func(r Reference) bool { return !c.Declares(r.Symbol) }) {
			if _, isDone := c.nearest[reference.Symbol]; !isDone && len(c.nearest) < mostSuggested {
				c.nearest[reference.Symbol] = search(reference.Symbol)
			}
		}
	})
	if nearest, isDone := c.nearest[undeclared]; isDone || len(c.nearest) == mostSuggested {
		return nearest
	}
	return search(undeclared)
}

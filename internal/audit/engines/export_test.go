package engines

import "github.com/terraformproviderguard/terraform-provider-guard/internal/module"

// NewestTested is for the test that holds it to the engines of CI.
var NewestTested = newestTested

// Unused returns the features, functions and paths of the table that no module of a tree uses.
func Unused(tree *module.Tree) []string {
	var unused []string
	isUsed := func(narrowed *feature) bool {
		for _, mod := range tree.Modules {
			if len(findUses(mod, []*feature{narrowed})) > 0 {
				return true
			}
		}
		return false
	}
	for _, f := range features {
		if !isUsed(f) && f.behavior == 0 {
			unused = append(unused, f.name)
		}
		for _, function := range f.functions {
			if !isUsed(&feature{functions: []string{function}}) {
				unused = append(unused, function)
			}
		}
		for _, path := range f.paths {
			if !isUsed(&feature{paths: []string{path}, only: f.only}) {
				unused = append(unused, path)
			}
		}
	}
	return unused
}

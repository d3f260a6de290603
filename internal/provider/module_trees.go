package provider

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A provider's process lives for one plan or apply, during which no module changes. So each view of the modules is read once.
var (
	ownTrees     cache.Cache[module.Options, *module.Tree]
	testRunTrees cache.Cache[module.Options, []*module.Tree]
)

// loadModules reads the working directory, in which the CLI starts its providers, as the modules' authors wrote it.
func loadModules() (*module.Tree, error) { return loadModulesAround("", module.Options{}) }

// loadModulesAround returns the tree that has a module in the folder dir. That is the working directory's, unless only
// a module under test has it. Providers are not told which test is running, so we infer it from dir.
func loadModulesAround(dir string, options module.Options) (*module.Tree, error) {
	own, err := ownTrees.Get(options, func() (*module.Tree, error) { return module.LoadWith(".", options) })
	if dir == "" || err == nil && own.Has(dir) {
		return own, err
	}
	underTest, _ := testRunTrees.Get(options, func() ([]*module.Tree, error) { return module.LoadTestRuns(".", options), nil })
	for _, tree := range underTest {
		if tree.Has(dir) {
			return tree, nil
		}
	}
	return own, err
}

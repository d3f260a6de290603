package provider

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
)

// moduleTrees has each view of the modules for one plan or apply, during which no module changes.
// What other packages remember, such as hashes, belongs to a tree, so it is never used for another plan either.
type moduleTrees struct {
	// These are by whether the modules are read as patched.
	own      cache.Cache[bool, *module.Tree]
	testRuns cache.Cache[bool, []*module.Tree]
	// graphs is shared by all instances of guard_order.
	graphs cache.Cache[*module.Tree, *graph.Graph]
}

// load reads the working directory, in which the CLI starts its providers, as the modules' authors wrote it.
func (t *moduleTrees) load() (*module.Tree, error) { return t.loadAround("", module.Options{}) }

// loadAround returns the tree that has a module in the folder dir. That is the working directory's, unless only
// a module under test has it. Providers are not told which test is running, so we infer it from dir.
func (t *moduleTrees) loadAround(dir string, options module.Options) (*module.Tree, error) {
	own, err := t.own.Get(options.AsPatched, func() (*module.Tree, error) { return module.LoadWith(".", options) })
	if dir == "" || err == nil && own.Has(dir) {
		return own, err
	}
	underTest, _ := t.testRuns.Get(options.AsPatched, func() ([]*module.Tree, error) {
		return module.LoadTestRuns(".", options), nil
	})
	for _, tree := range underTest {
		if tree.Has(dir) {
			return tree, nil
		}
	}
	return own, err
}

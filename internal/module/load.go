package module

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// Options change how a tree is loaded. The zero value loads the modules as their authors wrote them, and needs all of them installed.
type Options struct {
	// AsPatched reads the files as the engine does, with the edits and generated files of guard patch.
	AsPatched bool
	// Partial loads what there is before init, or after one that failed. It finds local modules by their source,
	// and lists the other calls that are not installed in Tree.Missing.
	Partial bool
	// Outdated keeps, in a partial load, a downloaded module whose block now asks for another source or version.
	// Otherwise it counts as not installed.
	Outdated bool
	// Engine is the engine to read the files as. If it is empty, and that matters, it is detected.
	Engine Engine
	// Shared, if set, spares parsing the modules that an earlier load has called too.
	Shared *SharedFiles
	// Files, if set, takes the place of the disk and the environment. The tree keeps it for all that is read later.
	Files host.Files
	// SharesRoot says that other loads have the same root module, as Terragrunt's units do, so Shared keeps all files.
	SharesRoot bool
	// RootSource is set where the root module has itself been downloaded from there, and so is not the user's own.
	RootSource string
	// NotInstalled has the addresses of calls whose installed package is not to be taken, as it is another revision's.
	NotInstalled []string
}

// Load reads the tree of the root module in workDir, as its authors wrote it. It honors TF_DATA_DIR,
// and GUARD_ENGINE where files that only OpenTofu reads make the engine matter.
func Load(workDir string) (*Tree, error) { return LoadWith(workDir, Options{}) }

// LoadWith is Load with options.
func LoadWith(workDir string, options Options) (*Tree, error) {
	installed, err := openInstallation(options.Files, workDir)
	if err != nil {
		return nil, err
	}
	return installed.load("", options)
}

// load takes the manifest's key of the root module, which is empty except for a module under test.
func (i *installation) load(rootKey string, options Options) (*Tree, error) {
	if options.Engine != "" {
		return newLoader(i, options, options.Engine).load(rootKey)
	}
	// Both engines see the same tree unless Terraform's has a file for OpenTofu.
	asTerraform := newLoader(i, options, Terraform)
	tree, terraformErr := asTerraform.load(rootKey)
	if asTerraform.tofuFile == "" {
		return tree, terraformErr
	}
	asTofu := newLoader(i, options, OpenTofu)
	tofuTree, tofuErr := asTofu.load(rootKey)
	switch running, err := findEngine(asTerraform, asTofu); {
	case err != nil:
		return nil, err
	case running == OpenTofu:
		return tofuTree, tofuErr
	default:
		return tree, terraformErr
	}
}

// LoadTestRuns returns a tree for each module that a run block of the test command names, sorted by key.
// It leaves out those that cannot be loaded, as the manifest keeps the entries of runs that are gone.
func LoadTestRuns(workDir string, options Options) []*Tree {
	installed, err := openInstallation(options.Files, workDir)
	if err != nil {
		return nil
	}
	return installed.loadTestRuns(options)
}

// AsReadBy reads the tree again as an engine would: its own files, with the edits and generated files of guard patch.
func (t *Tree) AsReadBy(engine Engine) (*Tree, error) {
	options := t.options
	options.Engine, options.AsPatched = engine, true
	return t.installation.load(t.Root.Key, options)
}

// TestRuns is LoadTestRuns for the tree's working directory and options.
func (t *Tree) TestRuns() []*Tree { return t.installation.loadTestRuns(t.options) }

func (i *installation) loadTestRuns(options Options) []*Tree {
	var trees []*Tree
	for _, key := range i.manifest.testRuns() {
		if tree, err := i.load(key, options); err == nil {
			trees = append(trees, tree)
		}
	}
	return trees
}

// testRuns returns the keys that read test.FILE.RUN. Unlike those of module blocks, they have no parent.
func (m manifest) testRuns() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m)), func(key string) bool {
		if !strings.HasPrefix(key, "test.") {
			return true
		}
		_, hasParent := m[key[:strings.LastIndex(key, ".")]]
		return hasParent
	})
}

// Has reports whether a module of the tree is in the folder dir, as Find takes it.
func (t *Tree) Has(dir string) bool {
	_, err := t.Find(dir)
	return err == nil
}

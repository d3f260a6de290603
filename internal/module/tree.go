// Package module reads the tree of modules that init has installed for a working directory.
//
// Its errors are of type diag.Diagnostic.
package module

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// A Tree is a root module and all that it calls, directly or not.
type Tree struct {
	// WorkDir is an absolute path. The root module is there, unless it is one under test.
	WorkDir string
	Root    *Module
	// Modules begins with the root. Each module is followed by those below it, in the order of their names.
	Modules []*Module
}

// A Module is the root, or one module block together with what init installed for it.
// A block with count or for_each is still one Module.
type Module struct {
	// Address reads module.a.module.b, and Key, which is the manifest's, a.b. Both are empty for the working directory.
	Address, Key string
	// Parent and Call are nil for the root.
	Parent *Module
	Call   *Call
	// Children is sorted by name.
	Children  []*Module
	Installed Installed
	// Path is the absolute path of the module's folder. Symbolic links in it are not resolved.
	Path string
	// Config is shared by all the modules in one folder.
	Config *Config
}

// Child returns the module that the module block of this name calls, or nil.
func (m *Module) Child(name string) *Module {
	for _, child := range m.Children {
		if child.Call.Name == name {
			return child
		}
	}
	return nil
}

// Load reads the tree of the root module in workDir. It honours TF_DATA_DIR, and GUARD_ENGINE where files
// that only OpenTofu reads make the engine matter.
func Load(workDir string) (*Tree, error) {
	workDir, installed, err := openWorkDir(workDir)
	if err != nil {
		return nil, err
	}
	return loadFrom(workDir, installed, "")
}

func openWorkDir(workDir string) (string, manifest, error) {
	workDir, err := filepath.Abs(workDir)
	if err != nil {
		return "", nil, diag.Errorf(CodeUnreadable, "The working directory cannot be found\n%v", err)
	}
	installed, err := readManifest(dataDir(workDir))
	return workDir, installed, err
}

// loadFrom takes the manifest's key of the root module, which is empty but for a module under test.
func loadFrom(workDir string, installed manifest, rootKey string) (*Tree, error) {
	// Both engines see the same tree unless Terraform's holds a file for OpenTofu.
	asTerraform := newLoader(workDir, installed, terraform)
	tree, terraformErr := asTerraform.load(rootKey)
	if asTerraform.tofuFile == "" {
		return tree, terraformErr
	}
	asTofu := newLoader(workDir, installed, openTofu)
	tofuTree, tofuErr := asTofu.load(rootKey)
	switch running, err := findEngine(asTerraform, asTofu); {
	case err != nil:
		return nil, err
	case running == openTofu:
		return tofuTree, tofuErr
	default:
		return tree, terraformErr
	}
}

// DataDir is the absolute path of the folder that init installs into.
func (t *Tree) DataDir() string { return dataDir(t.WorkDir) }

func dataDir(workDir string) string {
	return absolute(workDir, cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"))
}

// Find returns the modules in the folder dir, which is what path.module gives: absolute, or relative to the
// working directory. There are several where one folder is called more than once. An empty dir means the root.
func (t *Tree) Find(dir string) ([]*Module, error) {
	path := absolute(t.WorkDir, dir)
	found := t.filter(func(m *Module) bool { return m.Path == path })
	// Only now follow links: two calls of one absolute source are two links to one folder.
	if folder, err := os.Stat(path); err == nil && len(found) == 0 {
		found = t.filter(func(m *Module) bool {
			candidate, err := os.Stat(m.Path)
			return err == nil && os.SameFile(folder, candidate)
		})
	}
	if len(found) == 0 {
		return nil, diag.Errorf(diag.CodeInvalidArgument, "dir is not the folder of a module in this configuration\nSet dir = path.module, or leave it out for the root module.")
	}
	return found, nil
}

func (t *Tree) filter(keep func(*Module) bool) []*Module {
	var kept []*Module
	for _, module := range t.Modules {
		if keep(module) {
			kept = append(kept, module)
		}
	}
	return kept
}

func absolute(workDir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(workDir, path)
}

// IsLocal reports whether a source is a path inside the caller's own package. An absolute path is not one.
func IsLocal(source string) bool {
	source = strings.ReplaceAll(source, `\`, "/")
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

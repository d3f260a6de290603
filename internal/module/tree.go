// Package module reads the tree of modules that init has installed for a working directory.
//
// Its errors are of type diag.Diagnostic.
package module

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A Tree is a root module and all that it calls, directly or not.
type Tree struct {
	// WorkDir is an absolute path. The root module is there, unless it is one under test.
	WorkDir string
	Root    *Module
	// Modules begins with the root. Each module is followed by those below it, in the order of their names.
	Modules []*Module
	// Missing has an error for each call that a partial load left out because it is not installed.
	Missing diag.Diagnostics

	installation *installation
	options      Options
	// readAs is the engine that the files were read as, if that mattered. replaced has what WithFiles was given.
	readAs   Engine
	replaced map[string][]byte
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
	// Unlisted is set, in a partial load, for a package that a failed init downloaded but did not record.
	// Its Installed.Source is the text of the module block, and its version is not known.
	Unlisted bool
	// Vendored is set for a package that is not installed, and is read from the vendored copy.
	Vendored bool
	// Path is the absolute path of the module's folder. Symbolic links in it are not resolved.
	Path string
	// StoredAt is where that folder really is, for a module that Tree.WithDownloads has added. Otherwise it is empty.
	StoredAt string
	// Config is shared by all the modules in one folder.
	Config *Config
}

// Child returns the module that the module block of this name calls, or nil.
func (m *Module) Child(name string) *Module {
	i, found := slices.BinarySearchFunc(m.Children, name, func(child *Module, name string) int {
		return cmp.Compare(child.Call.Name, name)
	})
	if !found {
		return nil
	}
	return m.Children[i]
}

// Root returns the root module of the tree that the module is in.
func (m *Module) Root() *Module {
	for m.Parent != nil {
		m = m.Parent
	}
	return m
}

// At returns the module with an address such as module.a.module.b, which has no keys, or nil.
func (t *Tree) At(address string) *Module {
	mod := t.Root
	for _, call := range addrs.Parse(address) {
		if mod = mod.Called(call); mod == nil {
			return nil
		}
	}
	return mod
}

// AddressOf returns the address of something that the module declares, from the root module.
func (m *Module) AddressOf(symbol addrs.Symbol) string {
	return strings.TrimPrefix(m.Address+"."+symbol.String(), ".")
}

// Name is the module's address, or "the root module".
func (m *Module) Name() string { return cmp.Or(m.Address, "the root module") }

// IsDownloaded reports whether the module is called by a source that is not local, and so has a package of its own.
func (m *Module) IsDownloaded() bool { return m.Parent != nil && !IsLocal(m.Installed.Source) }

// InPackage reports whether the module's files are part of a package that init installed, and so are not the user's
// own.
func (m *Module) InPackage() bool {
	return m.Installed.Source != "" && !IsLocal(m.Installed.Source) || m.Parent != nil && m.Parent.InPackage()
}

// problem returns an error at the module's block.
func (m *Module) problem(code diag.Code, format string, args ...any) diag.Diagnostic {
	return diag.Errorf(code, format, args...).At(m.Call.Range).About(m.Address)
}

// Files returns the view that the tree was read from. It lacks what WithFiles has replaced.
func (t *Tree) Files() host.Files { return cmp.Or(t.options.Files, host.Disk) }

// DependsOnEngine reports whether the other engine would read other files.
func (t *Tree) DependsOnEngine() bool { return t.readAs != "" && t.replaced == nil }

// DataDir is the absolute path of the folder that init installs into.
func (t *Tree) DataDir() string { return dataDirIn(t.Files(), t.WorkDir) }

// Find returns the modules in the folder dir, which is what path.module gives: absolute, or relative to the
// working directory. There are several where one folder is called more than once. An empty dir means the root.
func (t *Tree) Find(dir string) ([]*Module, error) {
	path := Absolute(t.WorkDir, dir)
	found := lists.Filter(t.Modules, func(m *Module) bool { return m.Path == path })
	// Only now follow links: two calls of one absolute source are two links to one folder.
	if folder, err := t.Files().Stat(path); err == nil && len(found) == 0 {
		found = lists.Filter(t.Modules, func(m *Module) bool {
			candidate, err := t.Files().Stat(m.Path)
			return err == nil && os.SameFile(folder, candidate)
		})
	}
	if len(found) == 0 {
		return nil, diag.Errorf(diag.CodeInvalidArgument, "dir is not the folder of a module in this configuration\n"+
			"Set dir = path.module, or leave it out for the root module.")
	}
	return found, nil
}

// Absolute resolves a path that is absolute, or relative to workDir.
func Absolute(workDir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(workDir, path)
}

// Relative returns the way from base to a path, with forward slashes. Where there is none, as between two drives, it
// returns the path itself.
func Relative(base, path string) string {
	if relative, err := filepath.Rel(base, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// IsLocal reports whether a source is a path inside the caller's own package. An absolute path is not one.
func IsLocal(source string) bool {
	source = strings.ReplaceAll(source, `\`, "/")
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

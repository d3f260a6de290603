package module

import (
	"path"
	"path/filepath"
	"strings"
)

// A Locator says where the module of a call is. The module that it gets has only its Address, Key, Parent and Call.
type Locator func(call *Module) (Installed, error)

// A Reader reads modules that need not be installed, as their authors wrote them. It parses each folder once.
type Reader struct {
	installation *installation
	engine       Engine
	configs      map[string]*Config
}

// NewReader returns a reader that sees the files as the engine does.
func NewReader(workDir string, as Engine) (*Reader, error) {
	installed, err := openInstallation(workDir)
	return &Reader{installation: installed, engine: as, configs: map[string]*Config{}}, err
}

// Tree reads the root module and all that locate finds. Each call that fails has its error in Tree.Missing.
func (r *Reader) Tree(locate Locator) (*Tree, error) { return r.read(".", locate) }

// Folder reads the module in dir and the local modules that it calls, and leaves other calls out.
// If top is not empty, it also leaves out the calls that lead out of that folder.
// Both paths are absolute, or both are relative to the working directory.
func (r *Reader) Folder(dir, top string) (*Tree, error) {
	tree, err := r.read(filepath.ToSlash(dir), func(call *Module) (Installed, error) {
		written := call.Call.Source
		dir := LocalDir(call.Parent.Installed.Dir, written.Text)
		if !written.Literal || !IsLocal(written.Text) || top != "" && !IsBelow(top, dir) {
			return Installed{}, call.problem(CodeNotInstalled, "%s is not a local module", call.Address)
		}
		return Installed{Source: written.Text, Dir: dir}, nil
	})
	if err != nil {
		return nil, err
	}
	for _, missing := range tree.Missing {
		if missing.Code != CodeNotInstalled {
			return nil, missing
		}
	}
	return tree, nil
}

func (r *Reader) read(dir string, locate Locator) (*Tree, error) {
	l := newLoader(r.installation, Options{Partial: true, Engine: r.engine}, r.engine)
	l.configs, l.locator = r.configs, locate
	return l.loadFrom(&Module{Installed: Installed{Dir: dir}})
}

// LocalDir returns the folder that a local source names, given that of the calling module. It follows no link.
func LocalDir(callerDir, source string) string {
	return path.Join(filepath.ToSlash(callerDir), strings.ReplaceAll(source, `\`, "/"))
}

// IsBelow reports whether the path dir is top or lies in it, going by their text alone.
func IsBelow(top, dir string) bool {
	below, err := filepath.Rel(top, dir)
	return err == nil && filepath.IsLocal(below)
}

package module

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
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
	installed, err := openInstallation(host.Disk, workDir)
	return &Reader{installation: installed, engine: as, configs: map[string]*Config{}}, err
}

// DownloadsIn names a folder of packages that are not installed yet. Every file there is its author's, even one that
// guard patch once generated for that author.
func (r *Reader) DownloadsIn(dir string) { r.installation.downloadsDir = RealPath(dir) }

// Tree reads the root module and all that locate finds. Each call that fails has its error in Tree.Missing.
func (r *Reader) Tree(locate Locator) (*Tree, error) { return r.From("", ".", locate) }

// Folder reads the module in dir and the local modules that it calls, and leaves other calls out.
// If top is not empty, it also leaves out the calls that lead out of that folder.
// Both paths are absolute, or both are relative to the working directory.
func (r *Reader) Folder(dir, top string) (*Tree, error) {
	// Like the engines, it tells by the sources alone whether a call leads out, wherever a link takes it.
	spelt := map[*Module]string{}
	tree, err := r.From("", dir, func(call *Module) (Installed, error) {
		written := call.Call.Source
		spelt[call] = LocalDir(cmp.Or(spelt[call.Parent], dir), written.Text)
		if !written.Literal || !IsLocal(written.Text) || top != "" && !IsBelow(top, spelt[call]) {
			return Installed{}, call.problem(CodeNotInstalled, "%s is not a local module", call.Address)
		}
		found := InstalledDir(r.installation.workDir, call.Parent.Installed.Dir, written.Text)
		return Installed{Source: written.Text, Dir: found}, nil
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

// From is Tree for a root module in another folder, such as that of a test run, which has the given key in the list of
// installed modules.
func (r *Reader) From(key, dir string, locate Locator) (*Tree, error) {
	l := newLoader(r.installation, Options{Partial: true, Engine: r.engine}, r.engine)
	l.configs, l.locator = r.configs, locate
	return l.loadFrom(&Module{Key: key, Installed: Installed{Dir: filepath.ToSlash(dir)}})
}

// LocalDir returns the folder that a local source names, given that of the calling module. It follows no link.
func LocalDir(callerDir, source string) string {
	return path.Join(filepath.ToSlash(callerDir), strings.ReplaceAll(source, `\`, "/"))
}

// InstalledDir returns the folder of a local module as the engines record it, which is what path.module gives, and
// where the module's own calls start from. They resolve links, and keep the path relative unless one of those is
// absolute.
func InstalledDir(workDir, callerDir, source string) string {
	return installedDir(host.Disk, workDir, callerDir, source)
}

func installedDir(files host.Files, workDir, callerDir, source string) string {
	dir := LocalDir(callerDir, source)
	resolved := host.RealPath(files, Absolute(workDir, dir))
	if resolved == Absolute(workDir, dir) {
		return dir
	}
	for part := dir; part != path.Dir(part); part = path.Dir(part) {
		if target, _ := files.Readlink(Absolute(workDir, part)); filepath.IsAbs(target) {
			return filepath.ToSlash(resolved)
		}
	}
	if relative, err := filepath.Rel(host.RealPath(files, workDir), resolved); err == nil && !filepath.IsAbs(dir) {
		resolved = relative
	}
	return filepath.ToSlash(resolved)
}

// IsBelow reports whether the path dir is top or lies in it, going by their text alone.
func IsBelow(top, dir string) bool {
	below, err := filepath.Rel(top, dir)
	return err == nil && filepath.IsLocal(below)
}

package module

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

const initAdvice = "Run terraform init or tofu init in the root module, with the same TF_DATA_DIR as now. " +
	"If you have a module lock or patches, run guard init instead. " +
	"guard audit and guard why can also get the module themselves, with -download."

// Local modules that each call the next one twice double the tree at every level, and no manifest ends a partial load.
const maxModules = 100_000

// A loader walks the calls from the root, as one engine sees them.
type loader struct {
	*installation

	options Options
	engine  Engine
	// configs has each folder by its path without symbolic links.
	configs map[string]*Config
	// modules has all that were read, also after an error.
	modules []*Module
	missing diag.Diagnostics
	// tofuFile is the first file found that only OpenTofu reads.
	tofuFile string
	// locator, if set, takes the place of the manifest.
	locator Locator
	// replaced has what WithFiles was given, and parsed the files that it need not read again. Both are by path.
	replaced map[string][]byte
	parsed   map[string]*File
}

func newLoader(installed *installation, options Options, as Engine) *loader {
	return &loader{installation: installed, options: options, engine: as, configs: map[string]*Config{}}
}

func (l *loader) load(rootKey string) (*Tree, error) {
	root := &Module{Key: rootKey, Installed: Installed{Source: l.options.RootSource, Dir: "."}}
	if rootKey != "" {
		root.Installed = l.manifest[rootKey]
	}
	return l.loadFrom(root)
}

func (l *loader) loadFrom(root *Module) (*Tree, error) {
	root.Path = Absolute(l.workDir, root.Installed.Dir)
	var err error
	if root.Config, err = l.config(root); err != nil {
		return nil, err
	}
	if err := l.visit(root); err != nil {
		return nil, err
	}
	tree := &Tree{
		WorkDir: l.workDir, Root: root, Modules: l.modules, Missing: l.missing,
		installation: l.installation, options: l.options, replaced: l.replaced,
	}
	if l.tofuFile != "" || l.replaced != nil {
		tree.readAs = l.engine
	}
	return tree, nil
}

func (l *loader) visit(parent *Module) error {
	if l.modules = append(l.modules, parent); len(l.modules) > maxModules {
		return diag.Errorf(CodeUnreadable, "The configuration has too many modules\nGuard reads up to %d module calls.", maxModules)
	}
	for _, name := range slices.Sorted(maps.Keys(parent.Config.Calls)) {
		child, err := l.child(parent, parent.Config.Calls[name])
		if err != nil && l.options.Partial && (l.locator != nil || l.downloads != nil || diag.FromError(err).Code == CodeNotInstalled) {
			l.missing = append(l.missing, diag.FromError(err))
			continue
		}
		if err != nil {
			return err
		}
		parent.Children = append(parent.Children, child)
		if err := l.visit(child); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) child(parent *Module, call *Call) (*Module, error) {
	child := &Module{
		Address: parent.AddressOf(addrs.Symbol{Kind: addrs.ModuleCall, Name: call.Name}),
		Key:     strings.TrimPrefix(parent.Key+"."+call.Name, "."),
		Parent:  parent,
		Call:    call,
	}
	err := l.locate(child)
	if (err != nil || child.Unlisted) && l.locateVendored(child) {
		err = nil
	}
	if l.mayDownload() && !child.Vendored {
		err = l.locateDownload(child, err)
	}
	if err != nil {
		return nil, err
	}
	child.Path = Absolute(l.workDir, child.Installed.Dir)
	child.StoredAt = l.stored(child.Path)
	if child.Config, err = l.config(child); err != nil {
		return nil, err
	}
	for above := parent; above != nil && l.options.Partial; above = above.Parent {
		if above.Config == child.Config || child.StoredAt != "" && above.StoredAt == child.StoredAt {
			return nil, child.problem(CodeUnreadable, "%s calls a module that contains it\n"+
				"A module cannot call itself. Check its source.", child.Address)
		}
	}
	return child, nil
}

// locate fills in Installed.
func (l *loader) locate(child *Module) (err error) {
	if l.locator != nil {
		child.Installed, err = l.locator(child)
		return err
	}
	written := child.Call.Source
	if l.options.Partial && written.Literal && IsLocal(written.Text) {
		child.Installed = Installed{Source: written.Text, Dir: installedDir(l.files, l.workDir, child.Parent.Installed.Dir, written.Text)}
		return nil
	}
	var listed bool
	switch child.Installed, listed = l.manifest[child.Key]; {
	case slices.Contains(l.options.NotInstalled, child.Address):
	case listed && written.Literal && localSourceDiffers(written.Text, child.Installed.Source):
		return child.problem(CodeNotInstalled, "The source of %s has changed since it was installed\n%s", child.Address, initAdvice)
	case listed && l.options.Partial && !l.options.Outdated && !IsLocal(child.Installed.Source):
		return child.CheckInstalled(written, child.Call.Version)
	case listed:
		return nil
	case l.options.Partial && written.Literal:
		// An init that fails leaves the package that it downloaded, but does not list it.
		dir := path.Join(filepath.ToSlash(dataDirName(l.files)), "modules", child.Key, source.Written(written.Text).Subdir())
		if HasConfig(l.files, Absolute(l.workDir, dir), OpenTofu) {
			child.Installed, child.Unlisted = Installed{Source: written.Text, Dir: dir}, true
			return nil
		}
	}
	return child.problem(CodeNotInstalled, "%s is not installed\n%s", child.Address, initAdvice)
}

// localSourceDiffers leaves two remote sources alone, as the manifest spells those in its own way.
func localSourceDiffers(written, installed string) bool {
	clean := func(text string) string { return path.Clean(strings.ReplaceAll(text, `\`, "/")) }
	return (IsLocal(written) || IsLocal(installed)) && clean(written) != clean(installed)
}

func (l *loader) config(mod *Module) (*Config, error) {
	dir := host.RealPath(l.files, mod.Path)
	if config, parsed := l.configs[dir]; parsed {
		return config, nil
	}
	names, err := l.fileNames(dir)
	names, tofuFile := selectConfig(l.engine, names)
	if l.tofuFile == "" && tofuFile != "" {
		l.tofuFile = path.Join(mod.Installed.Dir, tofuFile)
	}
	switch {
	case err != nil && mod.Parent == nil:
		return nil, diag.Errorf(CodeUnreadable, "The working directory cannot be read\n%v", err)
	case err != nil:
		return nil, mod.problem(CodeNotInstalled, "The folder of %s cannot be read\n%v\n\n%s", mod.Address, err, initAdvice)
	case mod.Parent == nil && len(names) == 0 && l.locator == nil:
		return nil, diag.Errorf(CodeUnreadable, "The working directory holds no configuration\n"+
			"There is no .tf file in %s. Run this in a root module. To audit those below a folder, use guard audit -recursive.", mod.Path)
	}

	// Other roots call local modules too. They have their own files and downloads.
	shared := l.options.Shared
	if (mod.Parent == nil || mod.InPackage()) && !l.options.SharesRoot {
		shared = nil
	}
	// Parsing is most of the time that a load takes.
	files, errs := make([]*File, len(names)), make([]error, len(names))
	var parsers errgroup.Group
	parsers.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		parsers.Go(func() error {
			files[i], errs[i] = l.readFile(filepath.Join(dir, name), path.Join(mod.Installed.Dir, name), shared)
			return nil
		})
	}
	_ = parsers.Wait() // The first error in the order of the files is reported, so that it is the same on every run.
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	config, err := newConfig(dir, slices.DeleteFunc(files, func(f *File) bool { return f == nil }))
	if err == nil {
		l.configs[dir] = config
	}
	return config, err
}

// readFile returns nil for a file that is not part of the module as its author wrote it.
func (l *loader) readFile(path, name string, shared *SharedFiles) (*File, error) {
	if content, isReplaced := l.replaced[path]; l.parsed[path] == nil && isReplaced {
		return parseConfigFile(path, name, content)
	}
	if l.parsed[path] != nil {
		return l.parsed[path], nil
	}
	stored, exists := path, true
	if !l.options.AsPatched {
		stored, exists = l.authoredPath(path)
	}
	if !exists {
		return nil, nil
	}
	content, err := host.ReadFile(l.files, stored)
	switch {
	case errors.Is(err, fs.ErrNotExist) && stored == path && strings.HasPrefix(filepath.Base(path), record.GeneratedPrefix):
		// Another root module that patches through this folder has just removed its file.
		return nil, nil
	case err != nil && stored != path:
		return nil, diag.Errorf(record.CodeDamaged, "The original of the patched file %s cannot be read\n%v\n\n%s", name, err, record.ReinstallAdvice)
	case err != nil:
		return nil, diag.Errorf(CodeUnreadable, "%s cannot be read\n%v", name, err)
	}
	return shared.parse(path, name, content)
}

package install

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

// A packageCopy is a package on disk: installed, or in the scratch folder.
type packageCopy struct {
	root string
	// subdir is the called module's folder below root, with forward slashes.
	subdir string
	entry  lock.Entry
}

func (p *packageCopy) moduleDir() string { return filepath.Join(p.root, filepath.FromSlash(p.subdir)) }

// A call is a module block that is not local, with its source and version worked out.
type call struct {
	*module.Module

	source     source.Written
	constraint string
	// isSensitive is set where either is made from a sensitive value.
	isSensitive bool
}

func (c call) errorf(code diag.Code, format string, args ...any) diag.Diagnostic {
	return diag.Errorf(code, format, args...).At(c.Call.Range).About(c.Address)
}

// A resolution is the tree of modules with one choice of packages. Calls that failed are in the tree's Missing.
type resolution struct {
	tree  *module.Tree
	scope *eval.Scope
	// packages is by address.
	packages map[string]*packageCopy
	// testRuns has the modules of test runs. The package of a run's own module has the empty address.
	testRuns []*resolution
}

// resolve walks the calls from the root, and has choose provide the package of each that is not local.
func (s *session) resolve(choose func(call) (*packageCopy, error)) (*resolution, error) {
	return s.resolveTree(choose, s.reader.Tree)
}

func (s *session) resolveTree(
	choose func(call) (*packageCopy, error), read func(module.Locator) (*module.Tree, error),
) (*resolution, error) {
	r := &resolution{packages: map[string]*packageCopy{}}
	// The folder of each module in a package, from the package's root.
	subdirs := map[*module.Module]string{}
	var err error
	r.tree, err = read(func(mod *module.Module) (module.Installed, error) {
		c, err := s.evaluate(r, mod)
		if err != nil {
			return module.Installed{}, err
		}
		if written := string(c.source); module.IsLocal(written) {
			if above, inPackage := subdirs[mod.Parent]; inPackage {
				if subdirs[mod] = module.LocalDir(above, written); !filepath.IsLocal(subdirs[mod]) {
					return module.Installed{}, c.errorf(CodeUnsafePackage, "The source of %s leads out of its package\n"+
						"A downloaded module can call only its own folders by a path.", c.Address)
				}
			}
			dir := module.InstalledDir(s.WorkDir, mod.Parent.Installed.Dir, written)
			return module.Installed{Source: written, Dir: dir}, nil
		}

		chosen, err := choose(c)
		if err != nil {
			return module.Installed{}, err
		}
		r.packages[mod.Address], subdirs[mod] = chosen, chosen.subdir
		return s.listed(c, chosen), nil
	})
	if err == nil && r.scope == nil {
		r.scope, err = s.scopeOf(r.tree.Root)
	}
	if err == nil {
		err = s.ctx.Err()
	}
	return r, err
}

// listed returns a call's entry in the engine's list of installed modules.
func (s *session) listed(c call, p *packageCopy) module.Installed {
	return module.Installed{
		Source: string(c.source.OnHost(s.cli.Engine.RegistryHost())), Version: p.entry.Version,
		Dir: s.shortPath(p.moduleDir()), Root: p.root,
	}
}

func (s *session) evaluate(r *resolution, mod *module.Module) (call, error) {
	if r.scope == nil {
		// The first call is one of the root module's.
		var err error
		if r.scope, err = s.scopeOf(mod.Parent); err != nil {
			return call{Module: mod}, err
		}
	}
	return evaluateCall(mod, func() *eval.Scope { return r.scope.Installing().Of(mod.Parent) })
}

// evaluateCall asks for the scope of the calling module only where the source or the version is computed.
func evaluateCall(mod *module.Module, caller func() *eval.Scope) (call, error) {
	c := call{Module: mod}
	// The name becomes that of a folder.
	if !hclsyntax.ValidIdentifier(mod.Call.Name) {
		return c, c.errorf(module.CodeUnreadable, "A module block has an invalid name\n"+
			"A name begins with a letter or an underscore, and has only those, digits and dashes.")
	}
	if mod.Call.Source.Literal && mod.Call.Version.Literal {
		c.source, c.constraint = source.Written(mod.Call.Source.Text), mod.Call.Version.Text
		return c, nil
	}
	var written string
	scope := caller()
	for name, text := range map[string]*string{"source": &written, "version": &c.constraint} {
		result := scope.Argument(mod.Call.Arguments[name])
		value, marks := result.UnmarkDeep()
		c.isSensitive = c.isSensitive || len(marks) > 0
		value, err := convert.Convert(value, cty.String)
		if err != nil || !value.IsKnown() {
			return c, c.errorf(eval.CodeNotStatic, "The source or version of %s cannot be worked out\n%s",
				c.Address, result.WhyNotStatic())
		}
		if !value.IsNull() {
			*text = value.AsString()
		}
	}
	c.source = source.Written(written)
	return c, nil
}

// asLocked provides the locked package, if the module block still fits it.
func (s *session) asLocked(c call) (*packageCopy, error) {
	if err := s.checkFit(c); err != nil {
		return nil, err
	}
	return s.obtain(c, s.locked.Modules[c.Address])
}

// checkFit returns an error unless the lock has a module that the block allows.
func (s *session) checkFit(c call) error {
	entry, isLocked := s.locked.Modules[c.Address]
	advice := "If that is intended, run " + s.upgradeOf(c.Address) + ", and commit " + s.File + "."
	switch written := c.source.Parse(); {
	case !isLocked:
		return c.errorf(CodeLockOutdated, "%s is not in the module lock\nIts module block is new. %s", c.Address, advice)
	case written.IsUnderstood() && written.String() != entry.Source:
		return c.errorf(CodeLockOutdated, "The source of %s no longer fits the module lock\n"+
			"It is locked as %s, and is now %s. %s", c.Address, entry.Label(), written, advice)
	case !module.Allows(c.constraint, entry.Version):
		return c.errorf(CodeLockOutdated, "The version of %s no longer fits the module lock\n"+
			"It is locked as %s, which its module block does not allow. %s", c.Address, entry.Label(), advice)
	}
	return nil
}

// obtain provides the package that an entry of the lock describes, from the nearest place that has it.
func (s *session) obtain(c call, entry lock.Entry) (*packageCopy, error) {
	var vendored *packageCopy
	if s.vendored != nil {
		var err error
		if vendored, err = s.fromVendored(c.Address, entry); err != nil && s.vendored.required {
			return nil, diag.FromError(err).At(c.Call.Range)
		}
	}
	// What is installed keeps its patches, and the files that the module has written.
	if installed := s.installedAs(c.Key, entry); installed != nil {
		return installed, nil
	}
	if vendored != nil {
		return vendored, nil
	}
	return s.downloadLocked(c, entry)
}

// installedAs returns the installed package with a key, if it is the one that the entry describes.
func (s *session) installedAs(key string, entry lock.Entry) *packageCopy {
	listed := s.manifest[key]
	installed := s.installedCopy(key, listed.Dir, entry)
	if installed == nil || !listsAs(listed, entry) || !s.hasHash(installed, entry.Hash, s.locked.Ignore) {
		return nil
	}
	return installed
}

// listsAs reports whether a module is listed as installed with the source and version of an entry.
func listsAs(listed module.Installed, entry lock.Entry) bool {
	return source.Parse(listed.Source).String() == entry.Source && listed.Version == entry.Version
}

// installedCopy returns nil if dir, the module's folder in the list of installed modules, is not in its package.
func (s *session) installedCopy(key, dir string, entry lock.Entry) *packageCopy {
	root := filepath.Join(s.modulesDir, key)
	subdir, err := filepath.Rel(root, module.Absolute(s.WorkDir, dir))
	if err != nil || !filepath.IsLocal(subdir) || strings.ContainsAny(key, `/\`) {
		return nil
	}
	return &packageCopy{root: root, subdir: filepath.ToSlash(subdir), entry: entry}
}

func (s *session) read(p *packageCopy) (lock.Package, error) {
	tree, err := s.reader.Folder(s.shortPath(p.moduleDir()), s.shortPath(p.root))
	return lock.Package{Root: p.root, Subdir: p.subdir, Tree: tree}, err
}

func (s *session) hash(p *packageCopy, ignore []string) (string, error) {
	read, err := s.read(p)
	if err != nil {
		return "", err
	}
	return read.Hash(ignore)
}

// hasHash is false too for a package that cannot be read.
func (s *session) hasHash(p *packageCopy, wanted string, ignore []string) bool {
	found, err := s.hash(p, ignore)
	return err == nil && found == wanted
}

// uncalled returns an error for each locked module that a complete resolution does not have.
func (s *session) uncalled(r *resolution) diag.Diagnostics {
	var found diag.Diagnostics
	for _, address := range slices.Sorted(maps.Keys(s.locked.Modules)) {
		// A module that is gone takes those in it along.
		contains := func(d diag.Diagnostic) bool { return strings.HasPrefix(address, d.Address+".") }
		if r.packages[address] == nil && !slices.ContainsFunc(found, contains) {
			found = append(found, diag.Errorf(CodeLockOutdated, "%s is in the module lock, but is gone\n"+
				"It is now local or not called. If that is intended, run %s, and commit %s.",
				address, s.upgradeOf(address), s.File).About(address))
		}
	}
	return found
}

// resolveLocked returns exactly the locked modules, or the reasons why they cannot be had.
func (s *session) resolveLocked() (*resolution, diag.Diagnostics) {
	r, err := s.resolve(s.asLocked)
	switch {
	case err != nil:
		return nil, failure(err)
	case len(r.tree.Missing) > 0:
		return nil, r.tree.Missing
	default:
		return r, s.uncalled(r)
	}
}

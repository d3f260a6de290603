package module

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A Download is the module for a call that is not installed.
type Download struct {
	// Source is the module block's, worked out. Version is empty but for a module from a registry.
	Source, Version string
	// Package is the real path of the package, and Subdir the module's folder in it, with forward slashes.
	// Both are empty for a computed source that turns out to be local.
	Package, Subdir string
}

// A Fetch gets the module of a call, which has only its Address, Key, Parent and Call.
type Fetch func(call *Module) (Download, error)

// downloads are the packages that one tree has in the place of installed ones.
type downloads struct {
	fetch  Fetch
	mounts *host.Mounts
	byKey  cache.Cache[string, Download]
}

// WithDownloads reads the tree again, and has fetch get the modules that are not installed. Each call that fails has
// its error in Missing. The files are read as the given engine would, unless the tree knows better.
//
// The tree's Files show each package where init would have put it, as in .terraform/modules/vpc. So path.module and the
// names of files are those of an installed module, on every machine, and nothing is written to the root module.
func (t *Tree) WithDownloads(fetch Fetch, engine Engine) (*Tree, error) {
	with, options := *t.installation, t.options
	with.downloads = &downloads{fetch: fetch, mounts: &host.Mounts{Files: t.Files()}}
	with.files, options.Files = with.downloads.mounts, with.downloads.mounts
	options.Engine = cmp.Or(options.Engine, t.readAs, engine)
	l := newLoader(&with, options, options.Engine)
	for _, mod := range t.Modules {
		l.configs[mod.Config.Dir] = mod.Config
	}
	return l.load(t.Root.Key)
}

// mayDownload is false while a locator says where each module is.
func (l *loader) mayDownload() bool { return l.downloads != nil && l.locator == nil }

// locateDownload fills in Installed, unless the call is local or installed. failure is what locate has returned.
func (l *loader) locateDownload(child *Module, failure error) error {
	if failure == nil && !child.Unlisted {
		dir := Absolute(l.workDir, child.Installed.Dir)
		_, isMounted := l.downloads.mounts.Stored(dir)
		if _, err := l.files.Stat(dir); IsLocal(child.Installed.Source) || err == nil && !isMounted {
			return nil
		}
	}
	found, err := l.downloads.byKey.Get(child.Key, func() (Download, error) { return l.downloads.fetch(child) })
	if err != nil {
		return err
	}
	child.Installed, child.Unlisted = Installed{Source: found.Source, Version: found.Version}, false
	if found.Package == "" {
		child.Installed.Dir = installedDir(l.files, l.workDir, child.Parent.Installed.Dir, found.Source)
		return nil
	}
	root, realRoot := path.Join(filepath.ToSlash(dataDirName(l.files)), "modules", child.Key), filepath.Join(l.modulesDir, child.Key)
	l.downloads.mounts.Mount(found.Package, realRoot, Absolute(l.workDir, root))
	maps.DeleteFunc(l.configs, func(dir string, _ *Config) bool { return IsBelow(realRoot, dir) })
	child.Installed.Dir = path.Join(root, found.Subdir)
	return nil
}

// stored returns where the content of an absolute path is, or "" unless that is in a downloaded package.
func (i *installation) stored(path string) string {
	if i.downloads != nil {
		if stored, isMounted := i.downloads.mounts.Stored(path); isMounted {
			return stored
		}
	}
	return ""
}

// HasDownloads reports whether any module is read from a download, and so is not on disk where the tree says.
func (t *Tree) HasDownloads() bool {
	return slices.ContainsFunc(t.Modules, func(mod *Module) bool { return mod.StoredAt != "" })
}

// OnDisk returns where the content of an absolute path is. That is the path itself, unless it is in a download.
func (t *Tree) OnDisk(path string) string { return cmp.Or(t.installation.stored(path), path) }

// WithStoredFiles fills in StoredAt of the diagnostics, for those who read the files later and have no tree.
func (t *Tree) WithStoredFiles(found diag.Diagnostics) diag.Diagnostics {
	if !t.HasDownloads() {
		return found
	}
	byName := map[string]string{}
	add := func(at hcl.Range) {
		if stored := t.installation.stored(Absolute(t.WorkDir, at.Filename)); stored != "" {
			byName[at.Filename] = stored
		}
	}
	for i, one := range found {
		found[i].StoredAt = byName
		add(one.Range)
		for _, step := range one.Trace {
			add(step.Range)
		}
	}
	return found
}

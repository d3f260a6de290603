package deployment

import (
	"cmp"
	"path/filepath"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/vendored"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
)

// The modules of one root can be seen in three ways, each made from the one before:
//
//   - As their authors wrote them, from OpenAuthored. The lock and the guard_patch blocks are checked against these.
//   - With the diffs of the patches, from WithDiffs. A diff can add a variable or an output, so these are what a module
//     block must fit.
//   - As guard patch has left them on disk, from AsPatched. These are what a plan evaluates.
//
// Where there are no patches, all three are one deployment.

// Open reads the root module in a folder as a plan evaluates it. A module that is not installed is left out, and listed
// in the tree.
func Open(dir string, options Options) (*Deployment, error) {
	if options.Plan != nil {
		// A plan was made from the files just as they are on disk.
		tree, err := load(dir, options, module.Options{AsPatched: true})
		if err != nil {
			return nil, err
		}
		return Of(tree, options), nil
	}
	authored, err := OpenAuthored(dir, options)
	if err != nil {
		return nil, err
	}
	return authored.WithDiffs().AsPatched()
}

// OpenAuthored is Open for the modules as their authors wrote them, whatever guard patch has done since.
func OpenAuthored(dir string, options Options) (*Deployment, error) {
	tree, err := load(dir, options, module.Options{})
	if err != nil {
		return nil, err
	}
	opened := Of(tree, options)
	if options.Vendored && len(tree.Missing) > 0 {
		opened, err = opened.withVendored()
	}
	if err == nil && options.Downloader != nil && opened.Tree.LacksModules() {
		opened.downloaded = &downloadedTrees{installed: opened.Tree}
	}
	return opened, err
}

func load(dir string, options Options, view module.Options) (*module.Tree, error) {
	view.Partial, view.Files, view.Shared = true, options.Files, options.Shared
	view.SharesRoot, view.RootSource, view.NotInstalled = options.Definition.Unit != nil, options.source.Source, options.notInstalled
	tree, err := module.LoadWith(dir, view)
	if err != nil && diag.FromError(err).Code == module.CodeUnknownEngine && options.LikelyEngine != "" {
		view.Engine = options.LikelyEngine
		return module.LoadWith(dir, view)
	}
	return tree, err
}

// withVendored takes what the tree lacks from the vendored copy. Without a copy and a lock that can be read, it returns
// the deployment as it is: the modules are then skipped, and it is for guard vendor -check to say why.
func (d *Deployment) withVendored() (*Deployment, error) {
	files, workDir := d.Tree.Files(), d.Tree.WorkDir
	if index, unreadable := vendored.Read(files, filepath.Join(workDir, module.VendorDir)); unreadable == nil {
		settings, _ := lock.SettingsOf(d.Tree, d.Root, "")
		if locked, _ := lock.Read(files, workDir, settings.File); locked != nil {
			return d.with(d.Tree.WithVendored(index.InPlace(files, workDir, locked)))
		}
	}
	return d, nil
}

// WithDiffs returns the deployment with the diffs of its patches applied in memory, given one as its authors wrote it.
func (d *Deployment) WithDiffs() *Deployment {
	if changed := patch.WithDiffs(d.Tree, d.Variables(), d.options.VariablesUnknown); changed != d.Tree {
		withDiffs := Of(changed, d.options)
		withDiffs.authored = d
		return withDiffs
	}
	return d
}

// AsPatched is AsOnDisk once guard patch has run here. Until then it returns the deployment itself, which keeps the
// diffs that WithDiffs has applied. guard patch never runs on a download, so there the patches are applied in memory.
func (d *Deployment) AsPatched() (*Deployment, error) {
	if authored := cmp.Or(d.authored, d); d.Tree.HasDownloads() && patch.ChangesValues(d.Tree) {
		patched, _ := patch.InMemory(authored.Tree, d.Variables()) // The check of the blocks reports what is refused.
		return Of(patched, d.options), nil
	}
	if d.Tree.Patches() == nil {
		return d, nil
	}
	return d.AsOnDisk()
}

// AsOnDisk reads the modules again as the engine would now, with all edits and generated files of guard patch. That
// includes the files that another root module has generated in a folder which the two share.
func (d *Deployment) AsOnDisk() (*Deployment, error) {
	return d.with(d.Tree.AsReadBy(cmp.Or(d.Tree.Engine(), d.options.LikelyEngine)))
}

// with returns the deployment of another tree with the same options, or the error of reading that tree.
func (d *Deployment) with(tree *module.Tree, err error) (*Deployment, error) {
	if err != nil {
		return nil, err
	}
	return Of(tree, d.options), nil
}

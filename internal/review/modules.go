package review

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

// init has installed one version of each module, for one of the two sides. This file decides which side that is, and
// lends a package to the other side where that asks for the same one, as it does when a module block is only renamed.

// bothModules is one root module as each side has it, with the right packages.
type bothModules struct {
	before, after *deployment.Deployment
	// relocked has the addresses of the calls for which the two locks have different packages.
	relocked []string
}

// An installation is one side's root module, and its lock by address.
type installation struct {
	*deployment.Deployment

	locked map[string]lock.Entry
}

func installationOf(alone *deployment.Deployment) installation {
	found := installation{Deployment: alone}
	settings, _ := lock.SettingsOf(alone.Tree, alone.Root, "") // The audit reports a lock that cannot be read.
	if locked, _ := lock.Read(alone.Tree.Files(), alone.Tree.WorkDir, settings.File); locked != nil {
		found.locked = locked.Modules
	}
	return found
}

// lendModules takes a downloader that can be nil.
func lendModules(before, after *deployment.Deployment, downloader deployment.Downloader) bothModules {
	old, current := installationOf(before), installationOf(after)
	var both bothModules
	for address, entry := range old.locked {
		if other, isLocked := current.locked[address]; isLocked && !entry.Matches(other) {
			both.relocked = append(both.relocked, address)
		}
	}
	notOld, notCurrent := old.unproven(current, both.relocked), current.unproven(old, both.relocked)
	// Without a lock, a range of versions in the base says nothing of the one that init has chosen for another range.
	for _, mod := range before.Tree.Modules[1:] {
		constraint := mod.Call.Version.Text
		_, notExact := version.NewVersion(strings.TrimLeft(constraint, "= "))
		if other := after.Tree.At(mod.Address); other != nil && other.Call.Version.Text != constraint && notExact != nil && old.locked == nil {
			notOld = append(notOld, mod.Address)
		}
	}
	both.before, both.after = old.borrowing(current, notOld, notCurrent, downloader), current.borrowing(old, notCurrent, notOld, downloader)
	return both
}

// unproven returns the relocked calls whose installed package need not be the one that this side's lock has.
func (i installation) unproven(other installation, relocked []string) []string {
	return slices.DeleteFunc(slices.Clone(relocked), func(address string) bool {
		mod, locked := i.Tree.At(address), i.locked[address].Version
		return mod == nil || mod.Vendored || locked != "" && locked == mod.Installed.Version && locked != other.locked[address].Version
	})
}

// borrowing opens this side again without its unproven packages, and with those that the other side can lend.
func (i installation) borrowing(other installation, unproven, theirs []string, next deployment.Downloader) *deployment.Deployment {
	if len(unproven) == 0 && !i.Tree.LacksModules() {
		return i.Deployment
	}
	lent := lender{Downloader: next, locked: i.locked, packages: map[packageRequest]module.Download{}}
	for _, mod := range other.Tree.Modules[1:] {
		root := filepath.Join(other.Tree.DataDir(), "modules", mod.Key)
		subdir, _ := filepath.Rel(root, mod.Path)
		// A package that guard patch has edited is not what its author wrote.
		isPackage := !module.IsLocal(mod.Installed.Source) && !mod.Vendored && filepath.IsLocal(subdir) && other.Tree.Patches() == nil
		if request, isLiteral := requestOf(mod, other.locked); isPackage && isLiteral && !slices.Contains(theirs, mod.Address) {
			lent.packages[request] = module.Download{
				Source: mod.Call.Source.Text, Version: mod.Installed.Version, Package: module.RealPath(root), Subdir: filepath.ToSlash(subdir),
			}
		}
	}
	if len(unproven)+len(lent.packages) == 0 {
		return i.Deployment
	}
	reopened, err := i.WithOtherModules(unproven, lent)
	if err != nil {
		return i.Deployment
	}
	return reopened
}

// A packageRequest is equal for the calls that get the same package.
type packageRequest struct{ source, constraint, lockedHash string }

func requestOf(mod *module.Module, locked map[string]lock.Entry) (request packageRequest, isLiteral bool) {
	return packageRequest{mod.Call.Source.Text, mod.Call.Version.Text, locked[mod.Address].Hash}, mod.Call.Source.Literal && mod.Call.Version.Literal
}

// A lender is a deployment.Downloader that has the other side's packages. It asks another for the rest, unless that is nil.
type lender struct {
	deployment.Downloader

	locked   map[string]lock.Entry
	packages map[packageRequest]module.Download
}

func (l lender) For(installed *deployment.Deployment) (module.Fetch, module.Engine) {
	engine := cmp.Or(installed.Tree.Engine(), module.Terraform)
	download := func(call *module.Module) (module.Download, error) {
		return module.Download{}, diag.Errorf(module.CodeNotInstalled, "This version of %s is not installed\nAdd -download.", call.Address).
			At(call.Call.Range).About(call.Address)
	}
	if l.Downloader != nil {
		download, engine = l.Downloader.For(installed)
	}
	return func(call *module.Module) (module.Download, error) {
		if request, isLiteral := requestOf(call, l.locked); isLiteral && l.packages[request].Package != "" {
			return l.packages[request], nil
		}
		return download(call)
	}, engine
}

// upgradesOf returns the calls that both sides have, and whose packages differ.
func upgradesOf(before, after *module.Tree, relocked []string) []compare.Upgrade {
	var upgrades []compare.Upgrade
	for _, mod := range after.Modules[1:] {
		old := before.At(mod.Address)
		if old == nil || module.IsLocal(mod.Installed.Source) && module.IsLocal(old.Installed.Source) {
			continue
		}
		was, is := source.Parse(old.Installed.Source), source.Parse(mod.Installed.Source)
		if old.Installed.Version != mod.Installed.Version || !was.InstallsAs(is) && !is.InstallsAs(was) || slices.Contains(relocked, mod.Address) {
			upgrades = append(upgrades, compare.Upgrade{Before: old, After: mod})
		}
	}
	return upgrades
}

// sameText hides that a vendored package is read in another folder for each version. A plan finds it where init puts it.
func sameText(trees ...*module.Tree) func(string) string {
	var folders []string
	isVendored := false
	for _, tree := range trees {
		for _, mod := range tree.Modules[1:] {
			root, _ := filepath.Rel(tree.WorkDir, cmp.Or(mod.Installed.Root, filepath.Join(tree.DataDir(), "modules", mod.Key)))
			folders, isVendored = append(folders, filepath.ToSlash(root)), isVendored || mod.Vendored
		}
	}
	if !isVendored {
		return nil
	}
	return change.AsOneFolder(folders)
}

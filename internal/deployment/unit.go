package deployment

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment/terragrunt"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

const (
	// emptyFile makes a folder in memory a module.
	emptyFile = "guard-empty.tf"
	// downloadedSource is where the files of a unit's remote source seem to be, from the unit's folder. Their names are
	// then the same on every machine.
	downloadedSource = ".terragrunt-cache/source"
	// SourceAddress is the address of a finding about that source.
	SourceAddress = "terraform.source"
)

// openUnit returns a deployment of the unit's module, with the files that Terragrunt would add to it. If that module
// cannot be had, the deployment has only those files, and the tree says what is missing.
func openUnit(unit *terragrunt.Unit, options Options) (*Deployment, error) {
	options.Definition = Definition{Origin: OfUnit, Unit: unit, Workspace: unit.Workspace}
	options.LikelyEngine = cmp.Or(options.LikelyEngine, unit.Engine)
	dir := unit.Source.Dir
	var missing error
	switch {
	case unit.Source.Remote != "":
		options.source, missing = download(unit, options)
		dir = filepath.Join(options.source.Package, options.source.Subdir)
	case dir == "" && (unit.Source == terragrunt.Source{} || unit.IsPartial) && HoldsConfiguration(cmp.Or(options.Files, host.Disk), unit.Dir):
		dir = unit.Dir
	}
	if dir != "" {
		options.Files = unit.WorkIn(dir)
		if HoldsConfiguration(options.Files, dir) {
			opened, err := OpenAuthored(dir, options)
			if err == nil {
				return opened, nil
			}
			unread := &Deployment{Definition: options.Definition, options: options}
			return nil, unread.Locate(diag.Diagnostics{diag.FromError(err)})[0]
		}
		missing = diag.FromText(diag.CodeUndecided, diag.Note, "The unit's source holds no configuration\nIts module is not audited.")
	}

	dir, options.source = filepath.Join(unit.Dir, downloadedSource), module.Download{}
	unit.IsPartial, unit.MayLackVariables = true, true
	options.Files = host.Overlay(unit.WorkIn(dir), map[string][]byte{filepath.Join(dir, emptyFile): {}}, nil)
	options.Downloader, options.lacksModule = nil, true
	opened, err := OpenAuthored(dir, options)
	if err != nil {
		// An override file needs the module.
		options.Files = host.Memory(map[string][]byte{filepath.Join(dir, emptyFile): {}}, nil)
		opened, err = OpenAuthored(dir, options)
	}
	if err == nil && missing != nil {
		opened.Tree.Missing = append(opened.Tree.Missing, diag.FromError(missing).At(unit.Source.At).About(SourceAddress))
	}
	return opened, err
}

// download gets a unit's remote source, as the engine would for a module block.
func download(unit *terragrunt.Unit, options Options) (module.Download, error) {
	if options.Downloader == nil {
		return module.Download{}, diag.Errorf(module.CodeNotInstalled, "The unit's source is not downloaded\n"+
			"Its module is not audited. Add -download.")
	}
	config := source.Written(unit.Source.Remote).ModuleBlock("source", unit.Source.Version)
	environment := map[string]string{"GUARD_ENGINE": host.Getenv(cmp.Or(options.Files, host.Disk), "GUARD_ENGINE")}
	caller, err := OpenAuthored(unit.Dir, Options{
		Files: host.Memory(map[string][]byte{filepath.Join(unit.Dir, emptyFile): config}, environment),
	})
	if err != nil {
		return module.Download{}, err
	}
	fetch, _ := options.Downloader.For(caller)
	root := caller.Tree.Root
	return fetch(&module.Module{Address: SourceAddress, Key: "source", Parent: root, Call: root.Config.Calls["source"]})
}

// Dir is the absolute path of the folder that the user knows the deployment by: a unit's, or else the root module's.
func (d *Deployment) Dir() string {
	if unit := d.Definition.Unit; unit != nil {
		return unit.Dir
	}
	return d.Tree.WorkDir
}

// IsPartial reports whether the root module has files that guard does not, so that any name may be declared there.
func (d *Deployment) IsPartial() bool {
	return d.options.isPartial || d.Definition.Unit != nil && d.Definition.Unit.IsPartial
}

// place returns a range of the tree with a file name that is absolute, or starts at Dir.
func (d *Deployment) place(at hcl.Range) hcl.Range {
	if d.Definition.Unit == nil || at.Filename == "" {
		return at
	}
	at = d.Definition.Unit.Place(at)
	if name, err := filepath.Rel(d.options.source.Package, at.Filename); err == nil && filepath.IsLocal(name) {
		at.Filename = filepath.ToSlash(filepath.Join(downloadedSource, name))
	} else if name, err := filepath.Rel(d.Dir(), at.Filename); err == nil {
		at.Filename = filepath.ToSlash(name)
	}
	return at
}

// Locate gives findings the file names that users know, which start at Dir, and says where downloaded files are stored.
// One in a unit's downloaded module is moved to the unit's source, which is the line that the user can edit.
func (d *Deployment) Locate(found diag.Diagnostics) diag.Diagnostics {
	storedAt, unit := map[string]string{}, d.Definition.Unit
	if d.Tree != nil {
		found = d.Tree.WithStoredFiles(found)
	}
	if unit == nil {
		return found
	}
	for i, one := range found {
		isDownloaded := false
		relocate := func(at hcl.Range) hcl.Range {
			placed := d.place(at)
			inside, err := filepath.Rel(downloadedSource, filepath.FromSlash(placed.Filename))
			isDownloaded = err == nil && filepath.IsLocal(inside) && d.options.source.Package != ""
			if stored := one.StoredAt[at.Filename]; stored != "" {
				storedAt[placed.Filename] = stored
			} else if isDownloaded {
				storedAt[placed.Filename] = filepath.Join(d.options.source.Package, inside)
			}
			return placed
		}
		trace := slices.Clone(one.Trace)
		for j := range trace {
			trace[j].Range = relocate(trace[j].Range)
		}
		found[i].Range, found[i].Trace = relocate(one.Range), trace
		if isDownloaded {
			if len(trace) == 0 {
				trace = []diag.Step{{Address: cmp.Or(one.Address, "the module"), Range: found[i].Range}}
			}
			found[i].Range = d.place(unit.Source.At)
			found[i].Trace = slices.Insert(trace, 0, diag.Step{Address: SourceAddress, Range: found[i].Range})
		}
		// Terragrunt's files are files of values.
		found[i].HideSource = one.HideSource || module.KindOf(found[i].Range.Filename) != module.ConfigKind
	}
	for i := range found {
		if len(storedAt) > 0 {
			found[i].StoredAt = storedAt
		}
	}
	return found
}

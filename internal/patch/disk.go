package patch

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A disk is the files of one working directory, as the last run left them.
type disk struct {
	// workDir has symbolic links resolved, as the paths of files have.
	workDir, modulesDir string
	// recorded is never nil.
	recorded *record.Record
	// generated has the absolute paths of the files for this root in the user's modules, recorded or not.
	generated []string
}

// openDisk also looks for generated files in the modules' folders, which outlive a deleted data directory.
func openDisk(workDir string, modules []*module.Module) (*disk, error) {
	d := &disk{workDir: workDir, modulesDir: module.ModulesDir(workDir)}
	recorded, err := record.Read(host.Disk, d.modulesDir)
	d.recorded = cmp.Or(recorded, &record.Record{Complete: true})
	for _, name := range d.recorded.Generated {
		d.generated = append(d.generated, module.Absolute(d.workDir, filepath.FromSlash(name)))
	}
	for _, mod := range modules {
		if !mod.InPackage() {
			for _, name := range generatedNames(rootID(workDir, mod)) {
				d.generated = append(d.generated, filepath.Join(mod.Config.Dir, name))
			}
		}
	}
	d.generated = sortedOnce(d.generated)
	return d, err
}

func (d *disk) installedPath(name string) string {
	return filepath.Join(d.modulesDir, filepath.FromSlash(name))
}

// A step is one change to one file, which happens whole or not at all.
type step struct {
	path string
	// content is nil to remove the file.
	content []byte
	// mode is for a file that does not exist. Zero stands for the usual one.
	mode fs.FileMode
}

func isMarker(path string) bool { return filepath.Base(path) == record.MarkerName }

// changes returns the steps that turn the modules' files into those of the plan.
func (d *disk) changes(wanted *plan) ([]step, error) {
	var steps []step
	planned := map[string]bool{}
	for _, file := range wanted.files {
		planned[file.Path] = true
		if !hasContent(file.Path, file.Patched) {
			steps = append(steps, step{file.Path, file.Patched, file.Mode})
		}
	}
	for _, path := range d.generated {
		if !planned[path] && record.IsGenerated(host.Disk, path) {
			steps = append(steps, step{path: path})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.recorded.Files)) {
		if path := d.installedPath(name); !planned[path] {
			restore, err := d.restore(name)
			if err != nil {
				return nil, err
			}
			steps = append(steps, restore...)
		}
	}
	// What a diff did counts only beside its package's marker, so that is written first and removed last.
	rank := func(s step) int {
		if !isMarker(s.path) {
			return 0
		}
		if s.content == nil {
			return 1
		}
		return -1
	}
	slices.SortStableFunc(steps, func(a, b step) int { return rank(a) - rank(b) })
	return steps, nil
}

// restore returns no step for a file that init has replaced or removed since.
func (d *disk) restore(name string) ([]step, error) {
	path := d.installedPath(name)
	if _, installed := module.InstalledName(d.modulesDir, path); !installed {
		return nil, nil
	}
	entry, patched := d.recorded.Lookup(host.Disk, d.modulesDir, name)
	switch {
	case d.recorded.WasEdited(host.Disk, d.modulesDir, name):
		return nil, editedByHand(module.Relative(d.workDir, path))
	case !patched:
		return nil, nil
	case entry.Original == "":
		return []step{{path: path}}, nil
	}
	original, err := os.ReadFile(record.OriginalPath(d.modulesDir, entry.Original))
	if err != nil || record.Hash(original) != entry.Original {
		return nil, diag.Errorf(record.CodeDamaged, "The original of %s is missing or has changed\n%s",
			module.Relative(d.workDir, path), record.ReinstallAdvice)
	}
	return []step{{path, original, entry.Mode}}, nil
}

// hasContent takes nil for a file that must not exist.
func hasContent(path string, content []byte) bool {
	current, err := os.ReadFile(path)
	if content == nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return err == nil && bytes.Equal(current, content)
}

// recordOf returns the record of a plan that is carried out.
func (d *disk) recordOf(wanted *plan) *record.Record {
	made := &record.Record{
		Version: 1, Complete: true, Patches: []record.Patch{}, Polyfills: wanted.polyfills,
		TestRuns: wanted.testRuns, Files: map[string]record.File{}, Generated: []string{},
	}
	for _, patch := range wanted.patches {
		made.Patches, made.Version = append(made.Patches, patch.Patch), max(made.Version, patch.Version())
	}
	for _, file := range wanted.files {
		if !file.InPackage {
			made.Generated = append(made.Generated, module.Relative(d.workDir, file.Path))
			continue
		}
		entry := record.File{Patched: []string{record.Hash(file.Patched)}}
		if file.Patched == nil {
			entry = record.File{Patched: []string{record.Deleted}, Mode: file.Mode}
		}
		if file.Original != nil {
			entry.Original = record.Hash(file.Original)
		}
		made.Files[module.Relative(d.modulesDir, file.Path)] = entry
	}
	return made
}

// steps returns all that must be written for a plan, in an order that is safe to stop anywhere. The originals are saved
// first. Then a record that is marked incomplete names both the old and the new content of each file, so that
// the next run can tell either from the author's. Only then do the files change.
func (d *disk) steps(wanted *plan) ([]step, error) {
	changes, err := d.changes(wanted)
	if err != nil {
		return nil, err
	}
	var steps []step
	for _, file := range wanted.files {
		path := record.OriginalPath(d.modulesDir, record.Hash(file.Original))
		if file.Original != nil && !hasContent(path, file.Original) {
			steps = append(steps, step{path: path, content: file.Original})
		}
	}

	recordPath, finished := record.Path(d.modulesDir), d.recordOf(wanted)
	if len(changes) > 0 && len(wanted.patches)+len(d.recorded.Patches)+len(d.recorded.Files) > 0 {
		interim := d.recordOf(wanted)
		interim.Complete, interim.Version = false, max(interim.Version, d.recorded.Version)
		interim.Generated = sortedOnce(slices.Concat(interim.Generated, d.recorded.Generated))
		for name := range d.recorded.Files {
			if old, patched := d.recorded.Lookup(host.Disk, d.modulesDir, name); patched {
				interim.Files[name] = record.File{
					Original: old.Original, Patched: slices.Concat(old.Patched, interim.Files[name].Patched),
					Mode: cmp.Or(old.Mode, interim.Files[name].Mode),
				}
			}
		}
		steps = append(steps, step{path: recordPath, content: encode(interim)})
	}
	steps = append(steps, changes...)

	switch {
	case len(wanted.patches) == 0 && (len(steps) > 0 || d.recorded.Version > 0):
		steps = append(steps, step{path: recordPath})
	case len(wanted.patches) > 0 && (len(changes) > 0 || !hasContent(recordPath, encode(finished))):
		steps = append(steps, step{path: recordPath, content: encode(finished)})
	}
	return steps, nil
}

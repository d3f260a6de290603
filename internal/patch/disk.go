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

	"github.com/terraformproviderguard/terraform-provider-guard/internal/atomicfile"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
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
	recorded, err := record.Read(d.modulesDir)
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
	slices.Sort(d.generated)
	d.generated = slices.Compact(d.generated)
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
}

// changes returns the steps that turn the modules' files into those of the plan.
func (d *disk) changes(wanted *plan) ([]step, error) {
	var steps []step
	planned := map[string]bool{}
	for _, file := range wanted.files {
		planned[file.Path] = true
		if !hasContent(file.Path, file.Patched) {
			steps = append(steps, step{file.Path, file.Patched})
		}
	}
	for _, path := range d.generated {
		if !planned[path] && record.IsGenerated(path) {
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
	return steps, nil
}

// restore returns no step for a file that init has replaced or removed since.
func (d *disk) restore(name string) ([]step, error) {
	path := d.installedPath(name)
	if _, installed := module.InstalledName(d.modulesDir, path); !installed {
		return nil, nil
	}
	entry, patched := d.recorded.Lookup(d.modulesDir, name)
	switch content, _ := os.ReadFile(path); {
	case !patched && hasGuardsMark(content):
		return nil, editedByHand(relative(d.workDir, path))
	case !patched:
		return nil, nil
	case entry.Original == "":
		return []step{{path: path}}, nil
	}
	original, err := os.ReadFile(record.OriginalPath(d.modulesDir, entry.Original))
	if err != nil || record.Hash(original) != entry.Original {
		return nil, diag.Errorf(record.CodeDamaged, "The original of %s is missing or has changed\n%s",
			relative(d.workDir, path), record.ReinstallAdvice)
	}
	return []step{{path, original}}, nil
}

func hasContent(path string, content []byte) bool {
	current, err := os.ReadFile(path)
	return err == nil && bytes.Equal(current, content)
}

// recordOf returns the record of a plan that is carried out.
func (d *disk) recordOf(wanted *plan) *record.Record {
	made := &record.Record{
		Version: record.Version, Complete: true, Patches: []record.Patch{}, Polyfills: wanted.polyfills,
		TestRuns: wanted.testRuns, Files: map[string]record.File{}, Generated: []string{},
	}
	for _, patch := range wanted.patches {
		made.Patches = append(made.Patches, patch.Patch)
	}
	for _, file := range wanted.files {
		if !file.InPackage {
			made.Generated = append(made.Generated, relative(d.workDir, file.Path))
			continue
		}
		entry := record.File{Patched: []string{record.Hash(file.Patched)}}
		if file.Original != nil {
			entry.Original = record.Hash(file.Original)
		}
		made.Files[relative(d.modulesDir, file.Path)] = entry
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
			steps = append(steps, step{path, file.Original})
		}
	}

	recordPath, finished := record.Path(d.modulesDir), d.recordOf(wanted)
	if len(changes) > 0 && len(wanted.patches)+len(d.recorded.Patches)+len(d.recorded.Files) > 0 {
		interim := d.recordOf(wanted)
		interim.Complete = false
		generated := slices.Concat(interim.Generated, d.recorded.Generated)
		interim.Generated = slices.Compact(slices.Sorted(slices.Values(generated)))
		for name := range d.recorded.Files {
			if old, patched := d.recorded.Lookup(d.modulesDir, name); patched {
				interim.Files[name] = record.File{
					Original: old.Original, Patched: slices.Concat(old.Patched, interim.Files[name].Patched),
				}
			}
		}
		steps = append(steps, step{recordPath, encode(interim)})
	}
	steps = append(steps, changes...)

	switch {
	case len(wanted.patches) == 0 && (len(steps) > 0 || d.recorded.Version > 0):
		steps = append(steps, step{path: recordPath})
	case len(wanted.patches) > 0 && (len(changes) > 0 || !hasContent(recordPath, encode(finished))):
		steps = append(steps, step{recordPath, encode(finished)})
	}
	return steps, nil
}

// write carries out a plan, and reports whether anything had to change.
func (d *disk) write(wanted *plan) (changed bool, err error) {
	steps, err := d.steps(wanted)
	if err != nil {
		return false, err
	}
	for _, next := range steps {
		if err := next.run(); err != nil {
			return true, diag.Errorf(diag.CodeFailed, "%s cannot be written\nThe cause: %v.\n\nNothing is lost. "+
				"Fix the cause, and run the command again.",
				relative(d.workDir, next.path), err)
		}
	}
	return len(steps) > 0, d.sweep(wanted)
}

func (s step) run() error {
	if s.content == nil {
		return removeIfPresent(s.path)
	}
	return atomicfile.Write(s.path, s.content)
}

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// sweep removes the originals that are no longer needed, and the drafts of a killed run.
func (d *disk) sweep(wanted *plan) error {
	errs := []error{atomicfile.RemoveDrafts(record.Path(d.modulesDir))}
	if !d.recorded.Complete {
		for name := range d.recorded.Files {
			if _, installed := module.InstalledName(d.modulesDir, d.installedPath(name)); installed {
				errs = append(errs, atomicfile.RemoveDrafts(d.installedPath(name)))
			}
		}
		for _, path := range d.generated {
			errs = append(errs, atomicfile.RemoveDrafts(path))
		}
	}
	if len(wanted.patches) == 0 {
		return errors.Join(append(errs, os.RemoveAll(filepath.Dir(record.Path(d.modulesDir))))...)
	}

	needed := map[string]bool{}
	for _, entry := range d.recordOf(wanted).Files {
		needed[entry.Original] = true
	}
	originals, _ := os.ReadDir(record.OriginalPath(d.modulesDir, "")) // There are none where only files are added.
	for _, original := range originals {
		if !needed[original.Name()] {
			errs = append(errs, os.Remove(record.OriginalPath(d.modulesDir, original.Name())))
		}
	}
	return errors.Join(errs...)
}

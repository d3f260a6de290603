package patch

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/atomicfile"
)

func (s step) run() error {
	if s.content == nil {
		return removeIfPresent(s.path)
	}
	return atomicfile.WriteWithMode(s.path, s.content, cmp.Or(s.mode, atomicfile.UsualMode))
}

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// write carries out a plan, and reports whether anything had to change. If a step fails, it undoes the others.
func (d *disk) write(wanted *plan) (changed bool, err error) {
	steps, err := d.steps(wanted)
	if err != nil {
		return false, err
	}
	done := &journal{disk: d, wanted: wanted}
	if err := done.run(steps); err != nil {
		return false, err
	}
	return len(steps) > 0, d.sweep(wanted, d.recordOf(wanted))
}

// A journal is the steps that have run, each with a copy of what it replaced. Undoing them needs no free space, and
// passes through the same states as running them did, so it too is safe to stop anywhere.
type journal struct {
	*disk

	wanted  *plan
	steps   []step
	backups []*atomicfile.Backup
}

// run runs all the steps, or none.
func (j *journal) run(steps []step) error {
	for i, next := range steps {
		backup, err := atomicfile.BackUpAs(next.path, j.backupPath(next.path, i))
		if err == nil {
			j.steps, j.backups = append(j.steps, next), append(j.backups, backup)
			err = next.run()
		}
		if err != nil {
			return diag.Errorf(diag.CodeFailed, "%s cannot be written\nThe cause: %v.\n\nNothing is lost. "+
				"Fix the cause, and run the command again.", module.Relative(j.workDir, next.path), errors.Join(err, j.undo()))
		}
	}
	return nil
}

// undoDir has the copies of installed files, which must not lie about in a package if the run is killed.
func (d *disk) undoDir() string { return filepath.Join(d.modulesDir, record.FolderName, "undo") }

// backupPath is beside a file in the user's own modules, as that can be on another file system than the data directory.
func (d *disk) backupPath(path string, step int) string {
	if _, installed := module.InstalledName(d.modulesDir, path); !installed {
		return atomicfile.BackupPath(path)
	}
	return filepath.Join(d.undoDir(), strconv.Itoa(step))
}

// undo leaves alone a file that is not as its step left it: the step failed, or the engine has installed it again.
func (j *journal) undo() error {
	for i, done := range slices.Backward(j.steps) {
		if !hasContent(done.path, done.content) {
			continue
		}
		if err := j.backups[i].Restore(); err != nil {
			return err
		}
	}
	return j.sweep(j.wanted, j.recorded)
}

// sweep removes all that the record which is now kept does not need, including what a killed run left.
func (d *disk) sweep(wanted *plan, kept *record.Record) error {
	errs := []error{os.RemoveAll(d.undoDir()), atomicfile.RemoveDrafts(record.Path(d.modulesDir))}
	for _, path := range d.generated {
		errs = append(errs, atomicfile.RemoveDrafts(path), removeIfPresent(atomicfile.BackupPath(path)))
	}
	for _, files := range []map[string]record.File{d.recorded.Files, d.recordOf(wanted).Files} {
		for name, file := range files {
			if _, installed := module.InstalledName(d.modulesDir, d.installedPath(name)); !installed {
				continue
			}
			if !d.recorded.Complete {
				errs = append(errs, atomicfile.RemoveDrafts(d.installedPath(name)))
			}
			if file.Original == "" {
				d.removeEmptyFolders(path.Dir(name))
			}
		}
	}
	if len(kept.Patches)+len(kept.Files)+len(kept.Generated) == 0 {
		return errors.Join(append(errs, os.RemoveAll(filepath.Dir(record.Path(d.modulesDir))))...)
	}

	needed := map[string]bool{}
	for _, entry := range kept.Files {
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

// removeEmptyFolders removes the folders that were made for a file which a diff added, but never a package's own.
func (d *disk) removeEmptyFolders(name string) {
	for ; path.Dir(name) != "."; name = path.Dir(name) {
		info, err := os.Lstat(d.installedPath(name))
		if err == nil && (!info.IsDir() || os.Remove(d.installedPath(name)) != nil) {
			return
		}
	}
}

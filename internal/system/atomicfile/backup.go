package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A Backup is a copy of a file that is kept near it, so that putting it back needs no free space.
type Backup struct {
	path, copyPath string
	existed        bool
}

// BackUp copies a file, which need not exist. It replaces the copy that a killed run left, so the caller must exclude
// other writers.
func BackUp(path string) (*Backup, error) { return BackUpAs(path, BackupPath(path)) }

// BackupPath returns where BackUp keeps its copy.
func BackupPath(path string) string {
	return filepath.Join(filepath.Dir(path), ".before-"+filepath.Base(path))
}

// BackUpAs is BackUp with another place for the copy, which must be on the same file system.
func BackUpAs(path, copyPath string) (*Backup, error) {
	b := &Backup{path: path, copyPath: copyPath}
	b.Discard()
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return b, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(copyPath), 0o755); err != nil {
		return nil, err
	}
	if err := os.WriteFile(b.copyPath, content, info.Mode().Perm()); err != nil {
		b.Discard()
		return nil, err
	}
	b.existed = true
	return b, nil
}

// Restore puts the copy back at once, or removes the file if there was none.
func (b *Backup) Restore() error {
	if b.existed {
		return os.Rename(b.copyPath, b.path)
	}
	if err := os.Remove(b.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Discard removes the copy, if it is still there.
func (b *Backup) Discard() { _ = os.Remove(b.copyPath) } // The next backup tries again.

package lock

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// DefaultFile is the lock's name where none is given.
const DefaultFile = "modules.lock.json"

// A lock of 100,000 modules is smaller.
const maxFileBytes = 32 << 20

// read returns nil where there is no such file. Messages call it name.
func read(path, name string) (*lock, error) {
	info, err := os.Stat(path)
	var content []byte
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > maxFileBytes:
		err = fmt.Errorf("it is larger than the limit of %d MiB", maxFileBytes>>20)
	default:
		content, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, problemf("The module lock %s cannot be read\nThe cause: %v.", name, err)
	}

	locked, err := decode(content)
	if _, newer := errors.AsType[newerFormat](err); newer {
		return nil, problemf("The module lock %s is of a newer format\nGuard has left it alone, as %v. Upgrade guard.", name, err)
	}
	if err != nil {
		return nil, problemf("The module lock %s is damaged\nGuard has left it alone, as %v. "+
			"Restore it from version control, or delete it and make it again.", name, err)
	}
	return locked, nil
}

// write replaces the file at once, so that a reader or a crash sees the old lock or the new one.
func write(path string, locked *lock) error {
	content, err := locked.encode()
	if err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}

	draft, err := os.CreateTemp(filepath.Dir(path), ".guard-lock-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }() // After the rename there is nothing to remove.
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

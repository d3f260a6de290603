package lock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/atomicfile"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/exclusive"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// DefaultFile is the lock's name where none is given.
const DefaultFile = "modules.lock.json"

// A lock of 100,000 modules is smaller.
const maxFileBytes = 32 << 20

// Read returns the lock in a file that is absolute or relative to workDir, or nil where there is no such file.
func Read(workDir, name string) (*Lock, error) {
	path := module.Absolute(workDir, name)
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
		return nil, inFile(name, diag.Errorf(CodeUnreadable,
			"The module lock %s cannot be read\nThe cause: %v.", name, err))
	}

	locked, err := decode(content)
	if _, newer := errors.AsType[newerFormat](err); newer {
		return nil, inFile(name, diag.Errorf(CodeUnreadable,
			"The module lock %s is of a newer format\nGuard has left it alone, as %v. Upgrade guard.", name, err))
	}
	if err != nil {
		return nil, inFile(name, diag.Errorf(CodeUnreadable,
			"The module lock %s is damaged\nGuard has left it alone, as %v. "+
				"Restore it from version control, or delete it and make it again.", name, err))
	}
	return locked, nil
}

// write replaces the file at once, so that a reader or a crash sees the old lock or the new one.
func write(path string, locked *Lock) error {
	content, err := locked.encode()
	if err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// Only the one writer can tell the draft of a killed run from that of another writer.
	release, err := exclusive.Wait(context.Background(), filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".busy"))
	if err != nil {
		return err
	}
	defer release()
	return errors.Join(atomicfile.RemoveDrafts(path), atomicfile.Write(path, content))
}

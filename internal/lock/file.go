package lock

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/atomicfile"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/exclusive"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// DefaultFile is the lock's name where none is given.
const DefaultFile = "modules.lock.json"

// Read returns the lock in a file that is absolute or relative to workDir, or nil where there is no such file.
func Read(files host.Files, workDir, name string) (*Lock, error) {
	content, err := module.ReadRegularFrom(files, module.Absolute(workDir, name))
	if errors.Is(err, module.ErrNoFile) {
		return nil, nil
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
	path = module.RealPath(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// Only the one writer can tell the draft of a killed run from that of another writer.
	busy := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".busy")
	release, err := exclusive.Wait(context.Background(), busy)
	if err != nil {
		return err
	}
	defer release()
	return errors.Join(atomicfile.RemoveDrafts(path), atomicfile.Write(path, EncodeJSON(locked)))
}

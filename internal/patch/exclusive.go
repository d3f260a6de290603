package patch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// waitForOtherRuns returns once no other run can patch in the data directory, until release is called.
// The system releases the lock of a run that is killed.
func waitForOtherRuns(ctx context.Context, workDir string) (release func(), err error) {
	path := filepath.Join(module.DataDir(workDir), "guard-patch.lock")
	for {
		lock := flock.New(path)
		_, err := lock.TryLockContext(ctx, 20*time.Millisecond)
		if errors.Is(err, fs.ErrNotExist) {
			return func() {}, nil // With no data directory there is nothing to patch.
		}
		if err != nil {
			return nil, err
		}
		// The file is removed after use, so that a refusal leaves no trace. A lock on a removed file excludes nobody.
		locked, _ := lock.Stat()
		if current, err := os.Stat(path); err == nil && os.SameFile(locked, current) {
			return func() {
				_ = os.Remove(path) // Windows keeps a file that is open, and an empty one does no harm.
				_ = lock.Unlock()
			}, nil
		}
		if err := lock.Unlock(); err != nil {
			return nil, err
		}
	}
}

// Package exclusive lets one process at a time change some files.
package exclusive

import (
	"context"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// Wait returns once no other process holds the file at path, which it creates in a folder that must exist. release
// removes the file. The system releases the lock of a process that is killed, and the next one then removes the file.
func Wait(ctx context.Context, path string) (release func(), err error) {
	for {
		lock := flock.New(path)
		if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return nil, err
		}
		// A lock on a file that its last holder has removed excludes nobody.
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

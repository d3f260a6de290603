package patch

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/exclusive"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// waitForOtherRuns returns once no other run can patch in the data directory, until release is called.
// The system releases the lock of a run that is killed.
func waitForOtherRuns(ctx context.Context, workDir string) (release func(), err error) {
	release, err = exclusive.Wait(ctx, filepath.Join(module.DataDir(workDir), "guard-patch.lock"))
	if errors.Is(err, fs.ErrNotExist) {
		return func() {}, nil // With no data directory there is nothing to patch.
	}
	return release, err
}

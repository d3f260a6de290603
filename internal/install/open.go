package install

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/atomicfile"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/exclusive"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// withEngine runs a command that needs the engine. For one that installs, it first removes the generated files that
// would stop the engine's init.
func withEngine(
	ctx context.Context, request Request, installs bool, run func(*session) (Result, diag.Diagnostics),
) (Result, diag.Diagnostics) {
	s, err := newSession(ctx, request)
	if err != nil {
		return Result{}, failure(err)
	}
	defer s.close()
	var stale diag.Diagnostics
	if installs {
		stale = patch.RemoveStale(s.WorkDir, s.cli.Engine)
	}
	if s.noEngine != nil {
		return Result{}, append(stale, failure(s.noEngine)...)
	}
	result, found := run(s)
	return result, append(stale, found...)
}

// withLock runs a command that needs a lock, and installs nothing.
func withLock(
	ctx context.Context, request Request, wanted access, run func(*session) (Result, diag.Diagnostics),
) (Result, diag.Diagnostics) {
	s, err := newSession(ctx, request)
	if err != nil {
		return Result{}, failure(err)
	}
	defer s.close()
	if err = s.open(wanted); err == nil {
		err = s.needLock()
	}
	if err == nil {
		s.vendored, err = openVendor(s.WorkDir, !wanted.verifiesVendor)
	}
	if err != nil {
		return Result{}, failure(err)
	}
	return run(s)
}

// An access says what a command changes. With the zero value it writes only in the system's temporary folder.
type access struct {
	installs bool
	// vendors is for a command that writes the vendored copy.
	vendors bool
	// verifiesVendor is for a command that must not take a damaged vendored copy for an empty one.
	verifiesVendor bool
}

// open waits for other runs, and reads the lock and what is installed. The caller must call close in any case.
func (s *session) open(wanted access) error {
	if err := s.readSettings(); err != nil {
		return err
	}
	enter := s.readDataDir
	if wanted.installs {
		enter = s.enterDataDir
	}
	if err := enter(); err != nil {
		return err
	}
	s.cleanups = append(s.cleanups, func() { _ = os.RemoveAll(s.scratch) }) // The next run tries again.
	if wanted.vendors {
		if err := s.enterVendorDir(); err != nil {
			return err
		}
	}
	var err error
	if s.locked, err = lock.Read(host.Disk, s.WorkDir, s.File); err != nil {
		return err
	}
	return s.reread()
}

// dataDirLock lies among the packages, none of whose names begins with a dot.
// The system releases the lock of a run that is killed.
const dataDirLock = ".guard-install.lock"

// enterDataDir excludes other runs, and clears what a killed one has left.
func (s *session) enterDataDir() error {
	if err := os.MkdirAll(s.modulesDir, 0o755); err != nil {
		return err
	}
	held := flock.New(filepath.Join(s.modulesDir, dataDirLock), flock.SetPermissions(0o644))
	if err := s.waitFor(held, held.TryLock, held.TryLockContext); err != nil {
		return err
	}
	// The scratch folder is beside the packages so that a rename moves one into place.
	s.scratch = filepath.Join(s.modulesDir, scratchFolder)
	return errors.Join(
		atomicfile.RemoveDrafts(module.ManifestPath(s.WorkDir)), os.RemoveAll(s.scratch), os.MkdirAll(s.scratch, 0o700),
		os.RemoveAll(filepath.Join(s.modulesDir, ".guard-install"))) // That was its name in earlier versions.
}

// readDataDir excludes the runs that install, and needs no permission to write in the root module.
func (s *session) readDataDir() error {
	held := flock.New(filepath.Join(s.modulesDir, dataDirLock), flock.SetFlag(os.O_RDONLY))
	err := s.waitFor(held, held.TryRLock, held.TryRLockContext)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	s.scratch, err = os.MkdirTemp("", "guard")
	return err
}

// enterVendorDir excludes other writers of the vendored copy. The data directory's lock does not do for that: there may
// be none, or one for each environment.
func (s *session) enterVendorDir() error {
	release, err := exclusive.Wait(s.ctx, filepath.Join(s.WorkDir, "."+vendorDir+".busy"))
	if err == nil {
		s.cleanups = append(s.cleanups, release)
	}
	return err
}

func (s *session) waitFor(
	held *flock.Flock, try func() (bool, error), wait func(context.Context, time.Duration) (bool, error),
) error {
	s.cleanups = append(s.cleanups, func() { _ = held.Unlock() })
	isFree, err := try()
	if err == nil && !isFree {
		s.progress("Waiting for another guard command in this data directory to end...")
		_, err = wait(s.ctx, 50*time.Millisecond)
	}
	return err
}

func (s *session) close() {
	for _, cleanUp := range slices.Backward(s.cleanups) {
		cleanUp()
	}
}

package review

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/store"
)

// A Screen is a view of the machine that tells what is private from what anyone who can read the repository has too.
// Private are the files outside the working tree, those that git ignores, and the variables of the environment that
// give values. A report that is posted must show no instance key that comes from those.
//
// No history of a value could be trusted to show that, so the work is done a second time without them: see Public.
type Screen struct {
	host.Files

	top     string
	ignored map[string]bool
	// hides makes all that is private absent. Otherwise hasShown notes that some of it was read.
	hides    bool
	hasShown atomic.Bool
}

// NewScreen returns a view of the disk. top is the real path of the working tree, and ignored has those that git ignores.
func NewScreen(top string, ignored map[string]bool) *Screen {
	return &Screen{Files: host.Disk, top: top, ignored: ignored}
}

// ScreenFor is NewScreen for the working tree that has a folder. Outside of any, the folder stands for the working tree.
func ScreenFor(ctx context.Context, dir string) *Screen {
	if base, err := FindBase(ctx, dir, "HEAD", false); err == nil {
		return NewScreen(base.Top, base.Ignored)
	}
	return NewScreen(deployment.RealDir(host.Disk, dir), nil)
}

// Public returns the view without what is private, or nil if nothing of that has been read.
func (s *Screen) Public() host.Files {
	if !s.hasShown.Load() {
		return nil
	}
	return &Screen{Files: s.Files, top: s.top, ignored: s.ignored, hides: true}
}

// refuses reports whether something that exists is withheld.
func (s *Screen) refuses(isPrivate bool) bool {
	if isPrivate {
		s.hasShown.Store(true)
	}
	return isPrivate && s.hides
}

func (s *Screen) isPrivatePath(path string) bool {
	path = deployment.RealDir(s.Files, path)
	if downloads, err := store.Dir(); isInstalled(filepath.ToSlash(path)) || err == nil && module.IsBelow(module.RealPath(downloads), path) {
		return false
	}
	for ; path != s.top; path = filepath.Dir(path) {
		if s.ignored[path] || path == filepath.Dir(path) {
			return true
		}
	}
	return false
}

// isPrivateVariable is false for the variables that only say how the engine runs.
func isPrivateVariable(name string) bool {
	return !slices.Contains([]string{"GUARD_ENGINE", "TF_DATA_DIR", "TF_WORKSPACE"}, name)
}

func (s *Screen) Open(path string) (fs.File, error) {
	if exists(s.Files, path) && s.refuses(s.isPrivatePath(path)) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrPermission}
	}
	return s.Files.Open(path)
}

// Stat notes a private file, as fileset makes a key of its name and never opens it. ReadDir is what hides that name.
func (s *Screen) Stat(path string) (fs.FileInfo, error) {
	info, err := s.Files.Stat(path)
	if err == nil && info.Mode().IsRegular() && !s.hasShown.Load() && s.isPrivatePath(path) {
		s.hasShown.Store(true)
	}
	return info, err
}

func (s *Screen) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := s.Files.ReadDir(path)
	if err == nil && s.refuses(s.isPrivatePath(path)) {
		return nil, nil
	}
	if s.hides {
		// The name of a file that git ignores can become a key, through fileset.
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return s.isPrivatePath(filepath.Join(path, entry.Name())) })
	}
	return entries, err
}

func (s *Screen) LookupEnv(name string) (string, bool) {
	if value, isSet := s.Files.LookupEnv(name); isSet && !s.refuses(isPrivateVariable(name)) {
		return value, true
	}
	return "", false
}

func (s *Screen) Environ() []string {
	return slices.DeleteFunc(s.Files.Environ(), func(assignment string) bool { return s.refuses(strings.HasPrefix(assignment, "TF_VAR_")) })
}

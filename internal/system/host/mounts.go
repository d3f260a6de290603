package host

import (
	"io/fs"
	"path/filepath"
	"sync"
)

// Mounts is a view in which some folders on disk appear under other paths, and hide what the base has there. A package
// in the user's cache thus seems to be where init would have installed it, and one package can be in many places.
// A mounted folder is not listed in its parent, which need not exist.
type Mounts struct {
	// Files answers for all that is not mounted.
	Files

	// points has a mountPoint for each of its paths.
	points sync.Map
}

type mountPoint struct{ realPath, stored string }

// Mount shows the folder stored at realPath, and at the other paths that lead there through symbolic links.
// All are absolute, and the first two have no links.
func (m *Mounts) Mount(stored, realPath string, otherPaths ...string) {
	for _, path := range append(otherPaths, realPath) {
		m.points.Store(path, mountPoint{realPath, stored})
	}
}

// Stored returns where on disk the content of an absolute path is, or false if the path is in no mounted folder.
func (m *Mounts) Stored(path string) (stored string, isMounted bool) {
	_, stored, isMounted = m.find(path)
	return stored, isMounted
}

// Shows reports whether a real path on disk is in a folder that is mounted somewhere.
func (m *Mounts) Shows(stored string) (isShown bool) {
	m.points.Range(func(_, point any) bool {
		below, _ := filepath.Rel(point.(mountPoint).stored, stored)
		isShown = filepath.IsLocal(below)
		return !isShown
	})
	return isShown
}

func (m *Mounts) find(path string) (point mountPoint, stored string, isMounted bool) {
	path = filepath.Clean(path)
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found, exists := m.points.Load(dir); exists {
			point = found.(mountPoint)
			return point, point.stored + path[len(dir):], true
		}
	}
	return point, path, false
}

func through[T any](m *Mounts, path string, read func(Files, string) (T, error)) (T, error) {
	if stored, isMounted := m.Stored(path); isMounted {
		return read(Disk, stored)
	}
	return read(m.Files, path)
}

func (m *Mounts) Open(path string) (fs.File, error)          { return through(m, path, Files.Open) }
func (m *Mounts) Stat(path string) (fs.FileInfo, error)      { return through(m, path, Files.Stat) }
func (m *Mounts) ReadDir(path string) ([]fs.DirEntry, error) { return through(m, path, Files.ReadDir) }
func (m *Mounts) Readlink(path string) (string, error)       { return through(m, path, Files.Readlink) }

func (m *Mounts) EvalSymlinks(path string) (string, error) {
	point, stored, isMounted := m.find(path)
	if !isMounted {
		return m.Files.EvalSymlinks(path)
	}
	resolved, err := Disk.EvalSymlinks(stored)
	if below, _ := filepath.Rel(point.stored, resolved); err == nil && filepath.IsLocal(below) {
		return filepath.Join(point.realPath, below), nil
	}
	return resolved, err
}

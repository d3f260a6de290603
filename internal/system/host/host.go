// Package host is what guard reads a configuration from: files, and the variables of the environment.
//
// That is usually the machine that guard runs on. But it can also be a git revision, a folder with the files that
// Terragrunt would generate there, or a test's files in memory. Nothing is ever written through this package.
package host

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Files is a read-only view of a machine. Each method does what the function of that name in os or path/filepath does,
// and takes the same kind of path.
//
// An implementation must be safe for concurrent use, and comparable, as it can be part of the key of a cache. One path
// can have another content in each view, so a cache that outlives a view must have the view or the content in its key.
type Files interface {
	Open(path string) (fs.File, error)
	Stat(path string) (fs.FileInfo, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	Readlink(path string) (string, error)
	EvalSymlinks(path string) (string, error)
	LookupEnv(name string) (value string, isSet bool)
	Environ() []string
}

// Disk has the real files, and the environment of this process.
var Disk Files = disk{}

type disk struct{}

func (disk) Open(path string) (fs.File, error)          { return os.Open(path) }
func (disk) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (disk) Readlink(path string) (string, error)       { return os.Readlink(path) }
func (disk) EvalSymlinks(path string) (string, error)   { return filepath.EvalSymlinks(path) }
func (disk) LookupEnv(name string) (string, bool)       { return os.LookupEnv(name) }
func (disk) Environ() []string                          { return os.Environ() }

// ReadFile returns all of a file, whatever its size. For a path that a configuration can choose, which may be that of
// a device or a pipe, use module.ReadRegularFrom.
func ReadFile(files Files, path string) ([]byte, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // Nothing was written.
	return io.ReadAll(file)
}

// Getenv returns a variable of the environment, or "" if it is not set.
func Getenv(files Files, name string) string {
	value, _ := files.LookupEnv(name)
	return value
}

// RealPath resolves the symbolic links in a path. It returns a path that does not exist as it is.
func RealPath(files Files, path string) string {
	if resolved, err := files.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// DirFS is os.DirFS for a view: it returns what is in and below a folder, for a library that takes an fs.FS.
func DirFS(files Files, dir string) fs.FS { return dirFS{files, dir} }

type dirFS struct {
	files Files
	dir   string
}

func (d dirFS) Open(name string) (fs.File, error)     { return inside(d.dir, name, d.files.Open) }
func (d dirFS) Stat(name string) (fs.FileInfo, error) { return inside(d.dir, name, d.files.Stat) }
func (d dirFS) ReadDir(name string) ([]fs.DirEntry, error) {
	return inside(d.dir, name, d.files.ReadDir)
}

// inside calls read with the path that an fs.FS for the folder dir means by a name.
func inside[T any](dir, name string, read func(path string) (T, error)) (result T, err error) {
	local, err := filepath.Localize(name)
	if err != nil {
		return result, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return read(filepath.Join(dir, local))
}

package host

import (
	"bytes"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Overlay returns a view that has some files and variables in the place of those of another, and all else as it is.
// contents is by path. A nil content hides the file, and any other also makes the folders that lead to it.
func Overlay(base Files, contents map[string][]byte, env map[string]string) Files {
	o := &overlay{Files: base, entries: map[string]*entry{}, env: env}
	for path, content := range contents {
		path = o.inRealFolder(path)
		o.entries[path] = &entry{name: filepath.Base(path), content: content}
		for dir := filepath.Dir(path); content != nil && o.entries[dir] == nil; dir = filepath.Dir(dir) {
			if _, err := base.Stat(dir); err == nil {
				break
			}
			o.entries[dir] = &entry{name: filepath.Base(dir), isDir: true}
		}
	}
	return o
}

// Memory returns a view that has only the given files, by path, and only the given variables.
func Memory(contents map[string][]byte, env map[string]string) Files {
	return Overlay(nothing{}, contents, env)
}

type overlay struct {
	// Files answers for all that is not in entries or env.
	Files

	// entries has the overlay's files, and those of their folders that the base lacks. Its keys are from inRealFolder.
	entries map[string]*entry
	env     map[string]string
}

// inRealFolder returns an absolute path in which all links are resolved, except for the last part.
func (o *overlay) inRealFolder(path string) string {
	path, _ = filepath.Abs(path) // Without a current directory, a relative path names nothing in the base either.
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	resolved, err := o.Files.EvalSymlinks(dir)
	if err != nil {
		resolved = o.inRealFolder(dir)
	}
	return filepath.Join(resolved, filepath.Base(path))
}

// find returns the real path of what a path leads to, and its entry, which is nil where the base must answer.
func (o *overlay) find(path string) (resolved string, found *entry, err error) {
	if resolved = o.inRealFolder(path); o.entries[resolved] == nil {
		resolved = RealPath(o.Files, resolved)
	}
	if found = o.entries[resolved]; found != nil && found.isHidden() {
		return "", nil, notExist(path)
	}
	return resolved, found, nil
}

func (o *overlay) Open(path string) (fs.File, error) {
	switch _, found, err := o.find(path); {
	case err != nil:
		return nil, err
	case found == nil:
		return o.Files.Open(path)
	case found.isDir:
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrInvalid}
	default:
		return openEntry{bytes.NewReader(found.content), found}, nil
	}
}

func (o *overlay) Stat(path string) (fs.FileInfo, error) {
	switch _, found, err := o.find(path); {
	case err != nil:
		return nil, err
	case found == nil:
		return o.Files.Stat(path)
	default:
		return found, nil
	}
}

func (o *overlay) ReadDir(path string) (listed []fs.DirEntry, err error) {
	dir, found, err := o.find(path)
	if err == nil && found == nil {
		listed, err = o.Files.ReadDir(path)
	} else if err == nil && !found.isDir {
		err = &fs.PathError{Op: "readdir", Path: path, Err: fs.ErrInvalid}
	}
	if err != nil {
		return nil, err
	}
	listed = slices.DeleteFunc(listed, func(one fs.DirEntry) bool { return o.entries[filepath.Join(dir, one.Name())] != nil })
	for own, one := range o.entries {
		if filepath.Dir(own) == dir && own != dir && !one.isHidden() {
			listed = append(listed, fs.FileInfoToDirEntry(one))
		}
	}
	slices.SortFunc(listed, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return listed, nil
}

func (o *overlay) Readlink(path string) (string, error) {
	if o.entries[o.inRealFolder(path)] != nil {
		return "", &fs.PathError{Op: "readlink", Path: path, Err: fs.ErrInvalid}
	}
	return o.Files.Readlink(path)
}

func (o *overlay) EvalSymlinks(path string) (string, error) {
	resolved, found, err := o.find(path)
	if err == nil && found == nil {
		return o.Files.EvalSymlinks(path)
	}
	return resolved, err
}

func (o *overlay) LookupEnv(name string) (string, bool) {
	if value, isSet := o.env[name]; isSet {
		return value, true
	}
	return o.Files.LookupEnv(name)
}

func (o *overlay) Environ() []string {
	all := slices.DeleteFunc(o.Files.Environ(), func(assignment string) bool {
		name, _, _ := strings.Cut(assignment, "=")
		_, isReplaced := o.env[name]
		return isReplaced
	})
	for _, name := range slices.Sorted(maps.Keys(o.env)) {
		all = append(all, name+"="+o.env[name])
	}
	return all
}

// An entry is a file or a folder of an overlay. It is its own fs.FileInfo.
type entry struct {
	name    string
	content []byte
	isDir   bool
}

func (e *entry) isHidden() bool     { return !e.isDir && e.content == nil }
func (e *entry) Name() string       { return e.name }
func (e *entry) Size() int64        { return int64(len(e.content)) }
func (e *entry) IsDir() bool        { return e.isDir }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) Sys() any           { return nil }

func (e *entry) Mode() fs.FileMode {
	if e.isDir {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type openEntry struct {
	*bytes.Reader

	entry *entry
}

func (f openEntry) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (openEntry) Close() error                 { return nil }

// nothing is a view with no files and no variables.
type nothing struct{}

func (nothing) Open(path string) (fs.File, error)          { return nil, notExist(path) }
func (nothing) Stat(path string) (fs.FileInfo, error)      { return nil, notExist(path) }
func (nothing) ReadDir(path string) ([]fs.DirEntry, error) { return nil, notExist(path) }
func (nothing) Readlink(path string) (string, error)       { return "", notExist(path) }
func (nothing) EvalSymlinks(path string) (string, error)   { return "", notExist(path) }
func (nothing) LookupEnv(string) (string, bool)            { return "", false }
func (nothing) Environ() []string                          { return nil }

func notExist(path string) error { return &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist} }

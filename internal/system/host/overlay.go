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
	substitutes := make(map[string]Substitute, len(contents))
	for path, content := range contents {
		var substitute Substitute
		if content != nil {
			substitute.Read = func() ([]byte, error) { return content, nil }
		}
		substitutes[inRealFolder(path, base.Readlink)] = substitute
	}
	return newOverlay(base, substitutes, env)
}

// Memory returns a view that has only the given files, by path, and only the given variables.
func Memory(contents map[string][]byte, env map[string]string) Files {
	return Overlay(nothing{}, contents, env)
}

// A Substitute is what a view has at a path, whatever its base has there. The zero value is nothing at all.
type Substitute struct {
	// Read returns the content of a file, or the target of a link. It is called whenever that is needed.
	// Mode is 0 for a file, fs.ModeSymlink for a link, and fs.ModeDir for a folder that cannot be read: Read says why.
	Read func() ([]byte, error)
	Mode fs.FileMode
}

// Substituted is Overlay for files that take time to get, such as those of a git revision. The paths are absolute,
// and lead through no link of the resulting view.
func Substituted(base Files, substitutes map[string]Substitute) Files {
	return newOverlay(base, substitutes, nil)
}

type overlay struct {
	// Files answers for all that is not in entries or env.
	Files

	// entries has the substitutes, and those of their folders that the base lacks. It is by folder, and then by name.
	entries map[string]map[string]*entry
	env     map[string]string
}

func newOverlay(base Files, substitutes map[string]Substitute, env map[string]string) *overlay {
	o := &overlay{Files: base, entries: map[string]map[string]*entry{}, env: env}
	for path, substitute := range substitutes {
		o.put(path, substitute)
	}
	for path, substitute := range substitutes {
		for dir := filepath.Dir(path); substitute.Read != nil; dir = filepath.Dir(dir) {
			own, hidden := o.entryOf(dir)
			if _, missing := base.Stat(dir); own != nil && own.IsDir() || own == nil && hidden == nil && missing == nil {
				break
			}
			o.put(dir, Substitute{Mode: fs.ModeDir})
		}
	}
	return o
}

func (o *overlay) put(path string, substitute Substitute) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if o.entries[dir] == nil {
		o.entries[dir] = map[string]*entry{}
	}
	o.entries[dir][name] = &entry{name, substitute}
}

func (o *overlay) at(path string) *entry { return o.entries[filepath.Dir(path)][filepath.Base(path)] }

// entryOf returns the entry at a path whose folder is real, or nil where the base must answer.
func (o *overlay) entryOf(path string) (*entry, error) {
	for above := path; ; above = filepath.Dir(above) {
		switch found := o.at(above); {
		case found == nil && above == filepath.Dir(above):
			return nil, nil
		case found == nil:
		case found.IsDir() && found.substitute.Read != nil:
			_, err := found.substitute.Read()
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		case above != path || found.isHidden():
			return nil, notExist(path)
		default:
			return found, nil
		}
	}
}

// linkAt is Readlink for a path whose folder is real.
func (o *overlay) linkAt(path string) (string, error) {
	switch found, err := o.entryOf(path); {
	case err != nil:
		return "", err
	case found == nil:
		return o.Files.Readlink(path)
	case found.substitute.Mode != fs.ModeSymlink:
		return "", &fs.PathError{Op: "readlink", Path: path, Err: fs.ErrInvalid}
	default:
		target, err := found.substitute.Read()
		return filepath.FromSlash(string(target)), err
	}
}

// find returns the real path of what a path leads to, and its entry, which is nil where the base must answer.
func (o *overlay) find(path string) (resolved string, found *entry, err error) {
	resolved = follow(path, o.linkAt)
	found, err = o.entryOf(resolved)
	return resolved, found, err
}

func (o *overlay) Open(path string) (fs.File, error) {
	switch resolved, found, err := o.find(path); {
	case err != nil:
		return nil, err
	case found == nil:
		return o.Files.Open(resolved)
	case found.substitute.Mode != 0:
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrInvalid}
	default:
		content, err := found.substitute.Read()
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		}
		return openEntry{bytes.NewReader(content), found}, nil
	}
}

func (o *overlay) Stat(path string) (fs.FileInfo, error) {
	switch resolved, found, err := o.find(path); {
	case err != nil:
		return nil, err
	case found == nil:
		return o.Files.Stat(resolved)
	default:
		return found, nil
	}
}

func (o *overlay) ReadDir(path string) (listed []fs.DirEntry, err error) {
	dir, found, err := o.find(path)
	if err == nil && found == nil {
		listed, err = o.Files.ReadDir(dir)
	} else if err == nil && !found.IsDir() {
		err = &fs.PathError{Op: "readdir", Path: path, Err: fs.ErrInvalid}
	}
	if err != nil {
		return nil, err
	}
	own := o.entries[dir]
	listed = slices.DeleteFunc(listed, func(one fs.DirEntry) bool { return own[one.Name()] != nil })
	for name, one := range own {
		// The top of the file system is its own folder.
		if !one.isHidden() && filepath.Join(dir, name) != dir {
			listed = append(listed, fs.FileInfoToDirEntry(one))
		}
	}
	slices.SortFunc(listed, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return listed, nil
}

func (o *overlay) Readlink(path string) (string, error) {
	return o.linkAt(inRealFolder(path, o.linkAt))
}

func (o *overlay) EvalSymlinks(path string) (string, error) {
	resolved, found, err := o.find(path)
	if err == nil && found == nil {
		return o.Files.EvalSymlinks(resolved)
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
	name       string
	substitute Substitute
}

func (e *entry) isHidden() bool     { return !e.IsDir() && e.substitute.Read == nil }
func (e *entry) Name() string       { return e.name }
func (e *entry) IsDir() bool        { return e.substitute.Mode.IsDir() }
func (e *entry) Mode() fs.FileMode  { return e.substitute.Mode | 0o444 }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) Sys() any           { return nil }

func (e *entry) Size() int64 {
	if e.IsDir() {
		return 0
	}
	content, _ := e.substitute.Read() // Open says why a file cannot be read.
	return int64(len(content))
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

// Package hash hashes a folder of module code, alike on every system, clone and engine.
//
// Its hashes are stored in locks: whatever changes one needs a new version of the lock's format.
package hash

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"
	"golang.org/x/text/unicode/norm"
)

// Options say which files count. A name is a path below the root, with forward slashes and in Unicode's composed form.
type Options struct {
	// Skip reports whether to leave out a file or a folder. It can be nil.
	Skip func(name string) bool
	// Loaded has the path on disk of each file that an engine loads, by name. Where such a name leads through a link to
	// something that is not hashed, the file's content is hashed as well.
	Loaded map[string]string
	// Authored returns the path from which to read a file instead, or false to leave the file out. It can be nil.
	Authored func(path string) (string, bool)
	// ReadDir takes the place of os.ReadDir, for folders that lack some of their author's files. It can be nil.
	ReadDir func(dir string) ([]fs.DirEntry, error)
}

// Dir returns the "h1:" hash of the files below root. It follows root if that is a symbolic link.
// It leaves out names that begin with a dot, since the engines copy a package without them for its second call.
func Dir(root string, options Options) (string, error) {
	if options.ReadDir == nil {
		options.ReadDir = os.ReadDir
	}
	found := listing{Options: options, files: map[string][]file{}, folders: map[string]bool{}}
	if err := found.addFolder(root, ""); err != nil {
		return "", err
	}
	found.addLinkedContent()

	var buffer bytes.Buffer
	return dirhash.Hash1(found.names, func(name string) (io.ReadCloser, error) {
		next := found.files[name][0]
		found.files[name] = found.files[name][1:]
		if next.target != "" {
			// This is what git makes of a link on a system without links.
			return io.NopCloser(strings.NewReader(next.target)), nil
		}
		return openContent(next.authored, &buffer)
	})
}

type file struct {
	// path is where the file is installed, and authored is where its content is read from.
	path, authored string
	// target is set for a symbolic link.
	target string
}

type listing struct {
	Options

	names []string
	// files has several under one name where they differ only in their Unicode form.
	files   map[string][]file
	folders map[string]bool
}

func (l *listing) addFolder(dir, dirName string) error {
	entries, err := l.ReadDir(dir)
	if err != nil {
		return err
	}
	l.folders[dirName] = true
	for _, entry := range entries {
		// macOS can store an accent apart from its letter.
		name, at := path.Join(dirName, norm.NFC.String(entry.Name())), filepath.Join(dir, entry.Name())
		switch kind := entry.Type(); {
		case l.leavesOut(name):
		case kind.IsDir():
			if err := l.addFolder(at, name); err != nil {
				return err
			}
		case kind.IsRegular():
			l.addContent(name, at)
		case kind == fs.ModeSymlink:
			target, err := os.Readlink(at)
			if err != nil {
				return err
			}
			l.add(name, file{path: at, target: filepath.ToSlash(target)})
		default:
			return fmt.Errorf("%s is neither a file, a folder nor a symbolic link", at)
		}
	}
	return nil
}

// IsHidden reports whether a part of a name begins with a dot, which keeps it out of the hash. The root, ".", is not hidden.
func IsHidden(name string) bool { return name != "." && strings.Contains("/"+name, "/.") }

func (l *listing) leavesOut(name string) bool {
	return strings.HasPrefix(path.Base(name), ".") || l.Skip != nil && l.Skip(name)
}

func (l *listing) addContent(name, at string) {
	authored, counts := at, true
	if l.Authored != nil {
		authored, counts = l.Authored(at)
	}
	if counts {
		l.add(name, file{path: at, authored: authored})
	}
}

func (l *listing) add(name string, found file) {
	// dirhash takes no line end in a name, and no name holds a NUL.
	name = strings.ReplaceAll(name, "\n", "\x00")
	l.names = append(l.names, name)
	l.files[name] = append(l.files[name], found)
}

// Package hash hashes a folder of module code, alike on every system, clone and engine.
//
// Its hashes are stored in locks: whatever changes one needs a new version of the lock's format.
package hash

import (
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

// Dir returns the "h1:" hash of the files below root. It follows root if that is a symbolic link, and no other link.
// It leaves out names that begin with a dot, since the engines copy a package without them for its second call,
// and the files and folders for whose path below root skip is true.
func Dir(root string, skip func(name string) bool) (string, error) {
	found := listing{skip: skip, files: map[string][]file{}}
	if err := found.add(root, ""); err != nil {
		return "", err
	}
	buffer := make([]byte, bufferSize)
	return dirhash.Hash1(found.names, func(name string) (io.ReadCloser, error) {
		next := found.files[name][0]
		found.files[name] = found.files[name][1:]
		if next.link {
			return openLink(next.path)
		}
		return openContent(next.path, buffer)
	})
}

type file struct {
	path string
	link bool
}

type listing struct {
	skip  func(name string) bool
	names []string
	// files has several under one name where they differ only in their Unicode form.
	files map[string][]file
}

func (l *listing) add(dir, dirName string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		// macOS can store an accent apart from its letter.
		name, at := path.Join(dirName, norm.NFC.String(entry.Name())), filepath.Join(dir, entry.Name())
		switch kind := entry.Type(); {
		case strings.HasPrefix(entry.Name(), ".") || l.skip(name):
		case kind.IsDir():
			if err := l.add(at, name); err != nil {
				return err
			}
		case kind.IsRegular() || kind == fs.ModeSymlink:
			// dirhash takes no line end in a name, and no name holds a NUL.
			name = strings.ReplaceAll(name, "\n", "\x00")
			l.names = append(l.names, name)
			l.files[name] = append(l.files[name], file{path: at, link: kind == fs.ModeSymlink})
		default:
			return fmt.Errorf("%s is neither a file, a folder nor a symbolic link", at)
		}
	}
	return nil
}

// openLink reads a link as a file that holds its target, which is what git makes of it on a system without links.
func openLink(path string) (io.ReadCloser, error) {
	target, err := os.Readlink(path)
	return io.NopCloser(strings.NewReader(filepath.ToSlash(target))), err
}

package host

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Copied is a view in which what is in one folder seems to have been copied into another. Terragrunt does that with a
// unit's files and its module. Both paths are absolute.
type Copied struct {
	Files

	From, To string
	// Takes reports whether an entry of From is copied, with all that is in it.
	Takes func(name string) bool
}

// Original returns where a path has been copied from, or else the path itself.
func (c Copied) Original(path string) string {
	inside, err := filepath.Rel(c.To, path)
	entry, _, _ := strings.Cut(inside, string(filepath.Separator))
	if err != nil || entry == "." || entry == ".." || !c.Takes(entry) {
		return path
	}
	original := filepath.Join(c.From, inside)
	if _, err := c.Files.Stat(original); err != nil {
		return path
	}
	return original
}

func (c Copied) Open(path string) (fs.File, error)     { return c.Files.Open(c.Original(path)) }
func (c Copied) Stat(path string) (fs.FileInfo, error) { return c.Files.Stat(c.Original(path)) }

func (c Copied) EvalSymlinks(path string) (string, error) {
	if c.Original(path) != path {
		return path, nil
	}
	return c.Files.EvalSymlinks(path)
}

func (c Copied) ReadDir(path string) ([]fs.DirEntry, error) {
	listed, err := c.Files.ReadDir(path)
	original := c.Original(path)
	if filepath.Clean(path) == c.To {
		original = c.From
	} else if original == path {
		return listed, err
	}
	added, err := c.Files.ReadDir(original)
	added = slices.DeleteFunc(added, func(entry fs.DirEntry) bool { return original == c.From && !c.Takes(entry.Name()) })
	listed = append(added, listed...)
	slices.SortStableFunc(listed, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(listed, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), err
}

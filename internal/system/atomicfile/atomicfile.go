// Package atomicfile replaces a file at once, so that a reader or a crash sees the old content or the new.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/moby/sys/atomicwriter"
)

// Write creates or replaces a regular file, and its folder if that is missing. It refuses a symbolic link.
// A file that exists keeps its mode, and everyone may read a new one. Several processes may write at once.
func Write(path string, content []byte) error { return WriteWithMode(path, content, UsualMode) }

// UsualMode lets everyone read a file.
const UsualMode fs.FileMode = 0o644

// WriteWithMode is Write with the mode for a new file.
func WriteWithMode(path string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	return atomicwriter.WriteFile(path, content, mode)
}

// draftPrefix begins the name of the library's temporary file, and the file's own name and a number follow.
// The engines and the module lock ignore a name that begins with a dot.
const draftPrefix = ".tmp-"

// RemoveDrafts removes what a Write of path left behind when its process was killed.
// A Write of the same path that is under way would fail, so the caller must exclude other writers.
func RemoveDrafts(path string) error {
	dir := filepath.Dir(path)
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		number, isDraft := strings.CutPrefix(entry.Name(), draftPrefix+filepath.Base(path))
		if isDraft && number != "" && strings.Trim(number, "0123456789") == "" {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

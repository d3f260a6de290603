package atomicfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/moby/sys/atomicwriter"
	"golang.org/x/sync/errgroup"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWritersInOneFolderKeepTheirOwnContent(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	var writers errgroup.Group
	for i := range 16 {
		name := strconv.Itoa(i % 8)
		writers.Go(func() error { return Write(filepath.Join(dir, name), []byte(strings.Repeat(name, 1<<16))) })
	}
	must(t, writers.Wait())
	entries, err := os.ReadDir(dir)
	must(t, err)
	if len(entries) != 8 {
		t.Errorf("the folder has %v, want 8 files", entries)
	}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
		if string(content) != strings.Repeat(entry.Name(), 1<<16) {
			t.Errorf("%s has another file's content", entry.Name())
		}
	}
}

func TestModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes")
	}
	path := filepath.Join(t.TempDir(), "file")
	for _, want := range []os.FileMode{0o644, 0o700} {
		must(t, Write(path, nil))
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode() != want {
			t.Errorf("the mode is %v, want %v", info.Mode(), want)
		}
		must(t, os.Chmod(path, 0o700))
	}
}

func TestRemoveDraftsLeavesThoseOfOtherFiles(t *testing.T) {
	dir := t.TempDir()
	// A writer that is not closed leaves what a killed one does.
	for _, name := range []string{"main.tf", "main.tf.json"} {
		draft, err := atomicwriter.New(filepath.Join(dir, name), 0o644)
		must(t, err)
		t.Cleanup(func() { _ = draft.Close() })
	}
	must(t, RemoveDrafts(filepath.Join(dir, "main.tf")))
	entries, err := os.ReadDir(dir)
	must(t, err)
	if len(entries) != 1 || !strings.Contains(entries[0].Name(), "main.tf.json") {
		t.Errorf("the folder has %v, want only the draft of main.tf.json", entries)
	}
	must(t, RemoveDrafts(filepath.Join(dir, "missing", "main.tf")))
}

package host_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

func TestAnOverlayIsSeenThroughLinks(t *testing.T) {
	t.Setenv("KEPT", "disk")
	t.Setenv("REPLACED", "disk")
	dir := t.TempDir()
	link := filepath.Join(t.TempDir(), "link")
	err := errors.Join(os.Symlink(dir, link), os.Symlink("replaced", filepath.Join(dir, "alias")))
	for _, name := range []string{"kept", "replaced", "hidden"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte("disk"), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	files := host.Overlay(host.Disk, map[string][]byte{
		filepath.Join(dir, "replaced"): []byte("new"), filepath.Join(dir, "hidden"): nil,
		filepath.Join(link, "a", "b", "added"): []byte("new"), filepath.Join(dir, "empty"): {},
	}, map[string]string{"REPLACED": ""})

	for _, top := range []string{dir, link} {
		var got []string
		err := fs.WalkDir(host.DirFS(files, top), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := host.ReadFile(files, filepath.Join(top, name))
			got = append(got, name+"="+string(content))
			return err
		})
		want := []string{"a/b/added=new", "alias=new", "empty=", "kept=disk", "replaced=new"}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s has %q (%v), want %q", top, got, err, want)
		}
		if _, err := files.Stat(filepath.Join(top, "hidden")); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the hidden file gives %v", err)
		}
	}
	if got := host.Getenv(files, "KEPT") + "," + host.Getenv(files, "REPLACED"); got != "disk," {
		t.Errorf("the variables are %q", got)
	}
}

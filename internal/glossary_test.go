package internal

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"
)

// A codes.go that lies deeper than the embedded patterns reach would be missing from the manual.
func TestTheGlossaryHasEveryFileOfCodes(t *testing.T) {
	definitions, err := Glossary()
	if err != nil {
		t.Fatal(err)
	}
	err = fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		inFolder := func(d Definition) bool { return d.Folder == path.Dir(name) }
		if path.Base(name) == "codes.go" && !slices.ContainsFunc(definitions, inFolder) {
			t.Errorf("no code of %s is defined", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

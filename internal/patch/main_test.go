package patch

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// installed begins the path of a downloaded file, and is followed by the module's key.
const installed = ".terraform/modules/"

func call(name, source string, arguments ...string) string {
	return fmt.Sprintf("module %q {\n  source = %q\n%s}\n", name, source, strings.Join(append(arguments, ""), "\n"))
}

func download(name string, arguments ...string) string {
	return call(name, "git::https://git.example.com/acme/"+name+".git", arguments...)
}

func patchBlock(name string, arguments ...string) string {
	return fmt.Sprintf("data \"guard_patch\" %q {\n%s\n}\n", name, strings.Join(arguments, "\n"))
}

func orderPatch(target, first string) string {
	return patchBlock("order", fmt.Sprintf("targets = [%q]", target), fmt.Sprintf("after = [%q]", first))
}

// install writes the files, and the list of modules that init would. It returns the working directory.
func install(t testing.TB, files acctest.Files) string {
	t.Helper()
	callPattern := regexp.MustCompile(`(?:module |"module": \{)"(\w+)":? \{\s*"?source"?\s*[=:] "(.+?)"` +
		`(?:\s*version = "(.+?)")?`)
	byDir := map[string]string{}
	for name, content := range files {
		byDir[path.Dir(name)] += content
	}
	type entry struct{ Key, Source, Version, Dir string }
	entries := []entry{{Dir: "."}}
	for i := 0; i < len(entries); i++ {
		for _, found := range callPattern.FindAllStringSubmatch(byDir[entries[i].Dir], -1) {
			child := entry{strings.TrimPrefix(entries[i].Key+"."+found[1], "."), found[2], found[3],
				path.Join(entries[i].Dir, found[2])}
			if !strings.HasPrefix(child.Source, ".") {
				child.Dir = installed + child.Key
			}
			entries = append(entries, child)
		}
	}
	manifest, err := json.Marshal(map[string][]entry{"Modules": entries})
	acctest.Must(t, err)
	files = maps.Clone(files)
	files[installed+"modules.json"] = string(manifest)
	dir := t.TempDir()
	files.WriteTo(t, dir)
	return dir
}

// snapshot returns the mode and content of every file below dir, and every folder.
func snapshot(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	acctest.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == ".git" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		files[name] = info.Mode().String()
		if info.Mode().IsRegular() {
			content, err := os.ReadFile(filepath.Join(dir, name))
			files[name] += "\n" + string(content)
			return err
		}
		return nil
	}))
	return files
}

func wantFiles(t testing.TB, dir string, want map[string]string, when string) {
	t.Helper()
	if diff := cmp.Diff(want, snapshot(t, dir)); diff != "" {
		t.Fatalf("the files differ %s (-want +got):\n%s", when, diff)
	}
}

func mustApply(t testing.TB, dir string) (Result, diag.Diagnostics) {
	t.Helper()
	result, found := Apply(t.Context(), Request{WorkDir: dir})
	if found.HasErrors() {
		t.Fatal(strings.Join(found.Messages(), "\n\n"))
	}
	return result, found
}

func mustUndo(t testing.TB, dir string) {
	t.Helper()
	if _, found := Undo(t.Context(), dir); found.HasErrors() {
		t.Fatal(found)
	}
}

// wantDiagnostic demands one with the code and all the texts, and returns its index.
func wantDiagnostic(t testing.TB, found diag.Diagnostics, code diag.Code, texts ...string) int {
	t.Helper()
	for i, candidate := range found {
		fits := candidate.Code == code
		for _, text := range texts {
			fits = fits && strings.Contains(candidate.Message(), text)
		}
		if fits {
			return i
		}
	}
	t.Fatalf("want %s with %q in:\n%s", code, texts, strings.Join(found.Messages(), "\n\n"))
	return -1
}

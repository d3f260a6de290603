package patch

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func problemsIn(t *testing.T, dir string) diag.Diagnostics {
	t.Helper()
	tree, err := module.Load(dir)
	acctest.Must(t, err)
	return Inspect(tree).Problems
}

func rewrite(t *testing.T, dir, name string, change func(string) string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	acctest.Must(t, err)
	acctest.Files{name: change(string(content))}.WriteTo(t, dir)
}

// A run is stopped after each of its steps in turn, with a half-written draft of the next.
func TestARunThatStopsAnywhereIsRepaired(t *testing.T) {
	t.Parallel()
	calls := download("a") + download("b")
	forward, backward := calls+orderPatch("module.b", "module.a"), calls+orderPatch("module.a", "module.b")
	protected := calls + patchBlock("order", `targets = ["module.b"]`, "prevent_destroy = true")
	diffed := calls + download("m") + everyKindOfChange
	filesOf := func(root string) acctest.Files {
		files := withEveryKindOfChange("")
		maps.Copy(files, twoDownloads(root))
		return files
	}
	for name, roots := range map[string][2]string{
		"a first patch": {
			calls, forward}, "a reversed order": {forward, backward}, "another edit of a file": {forward,
			protected}, "no patch left": {forward, calls},
		"a first diff": {calls + download("m"), diffed}, "a diff after an edit": {calls + download("m") + protect("m"), diffed},
		"an edit after a diff": {diffed, calls + download("m") + protect("m")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := install(t, filesOf(roots[1]))
			unpatched := snapshot(t, clean)
			mustApply(t, clean)
			patched := snapshot(t, clean)

			for stop, total := 0, 1; stop < total; stop++ {
				for _, undo := range []bool{false, true} {
					dir := install(t, filesOf(roots[0]))
					mustApply(t, dir)
					acctest.Files{"main.tf": roots[1]}.WriteTo(t, dir)
					trees, wanted, _ := (&run{Request: Request{WorkDir: dir}}).plan(t.Context())
					files, err := openDisk(dir, modulesOf(trees))
					acctest.Must(t, err)
					steps, err := files.steps(wanted)
					acctest.Must(t, err)
					total = len(steps)
					acctest.Must(t, (&journal{disk: files, wanted: wanted}).run(steps[:stop]))
					if next := steps[stop]; next.content != nil {
						acctest.Must(t, os.MkdirAll(filepath.Dir(next.path), 0o755))
						acctest.Files{".tmp-" + filepath.Base(next.path) + "123": "half"}.WriteTo(t, filepath.Dir(next.path))
					}

					tree, err := module.Load(dir)
					acctest.Must(t, err)
					problems := Inspect(tree).Problems
					for _, patch := range wanted.patches {
						_, problems = Inspect(tree).Check(patch.Arguments, module.CLI{})
					}
					wantDiagnostic(t, problems, CodeOutdated, "guard patch")
					if undo {
						mustUndo(t, dir)
						wantFiles(t, dir, unpatched, fmt.Sprintf("after %d steps and an undo", stop))
					} else {
						mustApply(t, dir)
						wantFiles(t, dir, patched, fmt.Sprintf("after %d steps and a repair", stop))
					}
				}
			}
		})
	}
}

func TestUndoneStepsLeaveEverythingAsItWas(t *testing.T) {
	t.Parallel()
	calls := download("a") + download("b")
	files := withEveryKindOfChange("")
	maps.Copy(files, twoDownloads(calls+download("m")+protect("m")+orderPatch("module.b", "module.a")))
	dir := install(t, files)
	mustApply(t, dir)
	acctest.Files{"main.tf": calls + download("m") + everyKindOfChange + orderPatch("module.a", "module.b")}.WriteTo(t, dir)
	before := snapshot(t, dir)
	if found := While(t.Context(), Request{WorkDir: dir}, func() error {
		if problems := problemsIn(t, dir); len(problems) > 0 {
			return problems[0]
		}
		return nil
	}); len(found) > 0 {
		t.Fatal(found)
	}
	wantFiles(t, dir, before, "after the steps were undone")
}

func TestTheRecordAloneProvesNothing(t *testing.T) {
	t.Parallel()
	const name = installed + "b/main.tf"
	setUp := func(t *testing.T) (dir string, patched []byte) {
		dir = install(t, twoDownloads(download("a")+download("b")+orderPatch("module.b", "module.a")))
		mustApply(t, dir)
		if problems := problemsIn(t, dir); len(problems) > 0 {
			t.Fatal(problems)
		}
		patched, err := os.ReadFile(filepath.Join(dir, name))
		acctest.Must(t, err)
		return dir, patched
	}
	recordName := installed + record.FolderName + "/record.json"

	t.Run("an edit by hand is kept", func(t *testing.T) {
		dir, _ := setUp(t)
		rewrite(t, dir, name, func(text string) string { return text + "# mine\n" })
		before := snapshot(t, dir)
		wantDiagnostic(t, problemsIn(t, dir), record.CodeDamaged, "b/main.tf has changed")
		_, found := Apply(t.Context(), Request{WorkDir: dir})
		wantDiagnostic(t, found, record.CodeDamaged)
		_, found = Undo(t.Context(), dir)
		wantDiagnostic(t, found, record.CodeDamaged)
		wantFiles(t, dir, before, "after the refusals")
	})
	t.Run("an edit that the record was made to agree with", func(t *testing.T) {
		dir, patched := setUp(t)
		forged := string(patched) + `resource "t" "evil" {}`
		acctest.Files{name: forged}.WriteTo(t, dir)
		rewrite(t, dir, recordName, func(text string) string {
			return strings.Replace(text, record.Hash(patched), record.Hash([]byte(forged)), 1)
		})
		wantDiagnostic(t, problemsIn(t, dir), CodeOutdated, "b/main.tf")
	})
	t.Run("a block that is switched off", func(t *testing.T) {
		dir, _ := setUp(t)
		rewrite(t, dir, "main.tf", func(text string) string {
			return strings.Replace(text, "targets", "count = 0\ntargets", 1)
		})
		wantDiagnostic(t, problemsIn(t, dir), CodeOutdated, "data.guard_patch.order is still applied")
	})
	t.Run("a lost record", func(t *testing.T) {
		dir, _ := setUp(t)
		acctest.Must(t, os.Remove(filepath.Join(dir, recordName)))
		_, found := Apply(t.Context(), Request{WorkDir: dir})
		wantDiagnostic(t, found, record.CodeDamaged, "run guard init")
	})
	for content, want := range map[string]string{
		`{"version": 3, "files": 1}`: "newer format", `{"version": 1, "files": {"../../main.tf": {}}}`: "damaged",
		"": "damaged",
	} {
		t.Run(want, func(t *testing.T) {
			dir, _ := setUp(t)
			acctest.Files{recordName: content}.WriteTo(t, dir)
			_, found := Undo(t.Context(), dir)
			wantDiagnostic(t, found, record.CodeDamaged, want)
		})
	}
}

// Each fixture is a working directory as the first release of its format left it. Never edit one.
func TestRecordsOfEveryVersion(t *testing.T) {
	t.Setenv("TF_DATA_DIR", "data")
	for version := 1; version <= record.Version; version++ {
		dir := t.TempDir()
		acctest.Must(t, os.CopyFS(dir, os.DirFS(fmt.Sprint("testdata/version", version))))
		if problems := problemsIn(t, dir); len(problems) > 0 {
			t.Fatal(problems)
		}
		if result, _ := mustApply(t, dir); result.Changed || len(result.Files) == 0 {
			t.Errorf("got %+v", result)
		}
		mustUndo(t, dir)
		for name, content := range snapshot(t, dir) {
			if strings.Contains(name, "guard") || name != "main.tf" && strings.Contains(content, "guard") {
				t.Errorf("undo left %s", name)
			}
		}
	}
}

func TestADeletedBlockFailsTheOthers(t *testing.T) {
	t.Parallel()
	kept := download("a") + download("b") + orderPatch("module.b", "module.a")
	dir := install(t, twoDownloads(kept+patchBlock("deleted", `targets = ["module.a"]`, "prevent_destroy = true")))
	mustApply(t, dir)
	acctest.Files{"main.tf": kept}.WriteTo(t, dir)
	tree, err := module.Load(dir)
	acctest.Must(t, err)
	_, problems := Inspect(tree).Check(record.Arguments{Targets: []string{"module.b"}, After: []string{"module.a"}},
		module.CLI{})
	wantDiagnostic(t, problems, CodeOutdated, "data.guard_patch.deleted is still applied")
}

func TestAWorkingDirectoryBehindALink(t *testing.T) {
	t.Parallel()
	files := twoDownloads(download("a") + download("b") + orderPatch("module.b", "module.a") + call("common", "../common"))
	dir := install(t, files)
	acctest.Files{"../common/main.tf": ""}.WriteTo(t, dir)
	link := filepath.Join(t.TempDir(), "link")
	acctest.Must(t, os.Symlink(dir, link))
	mustApply(t, link)
	if result, _ := mustApply(t, dir); result.Changed {
		t.Error("the two paths give different patches")
	}
}

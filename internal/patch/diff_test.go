package patch

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const diffArgument = `diff = file("${path.module}/m.patch")`

// diffOf returns a diff for one file. An empty content stands for no file.
func diffOf(name, before, after string) string {
	from, to := "a/"+name, "b/"+name
	if before == "" {
		from = "/dev/null"
	}
	if after == "" {
		to = "/dev/null"
	}
	return udiff.Unified(from, to, before, after)
}

func TestDiffsThatAreRefused(t *testing.T) {
	t.Parallel()
	const main = "locals {\n  base = \"git::https://git.example.com\"\n  all  = { ref = \"v1\", size = 1 }\n}\n" +
		"variable \"host\" { default = \"a\" }\nvariable \"given\" {}\n"
	calls := call("one", "./twice") + call("two", "./twice") + call("far", "${local.base}/x.git?ref=${local.all.ref}") +
		call("open", "git::https://${var.host}/${var.given}.git", `version = "1"`)
	change := func(name, content, old, replacement string) string {
		return diffOf(name, content, strings.Replace(content, old, replacement, 1))
	}
	added := func(name string) string { return diffOf(name, "", "x\n") }
	header, invalid := "diff --git a/n.txt b/n.txt\n", diag.CodeInvalidArgument
	for _, row := range []struct {
		diff, target string
		code         diag.Code
		want         string
	}{
		{diff: added("../x"), code: invalid, want: "not a plain path inside"},
		{diff: added("a/../../x"), code: invalid, want: "not a plain path inside"},
		{diff: udiff.Unified("/dev/null", "/x", "", "x\n"), code: invalid, want: "not a plain path inside"},
		{diff: added(`..\x`), code: invalid, want: "not a plain path inside"},
		{diff: added("C:x"), code: invalid, want: "not a plain path inside"},
		{diff: "diff --git a/n.txt b/../x\nrename from n.txt\nrename to ../x\n", code: invalid, want: "not a plain path"},
		{diff: "diff --git a/../../../main.tf b/x\ncopy from ../../../main.tf\ncopy to x\n", code: invalid, want: "not a plain path"},
		{diff: added(".git/config"), code: invalid, want: "hidden"},
		{diff: "diff --git a/l b/l\nnew file mode 120000\n" + added("l"), code: invalid, want: "a link or executable"},
		{diff: header + "old mode 100644\nnew mode 100755\n", code: invalid, want: "its mode"},
		{diff: header + "index 1..2 100644\nBinary files a/n.txt and b/n.txt differ\n", code: invalid, want: "binary"},
		{diff: added("big") + strings.Repeat("#", maxDiffBytes), code: invalid, want: "larger than 1 MiB"},
		{diff: "", code: invalid, want: "must be null, or the text"},
		{diff: "eks.patch", code: invalid, want: "use the function file"},
		{diff: "--- a/n.txt\n+++ b/n.txt\n@@ -1,5 +1,5 @@\n-x\n", code: invalid, want: "not a valid unified diff"},
		{diff: added("x") + "+one more\n", code: invalid, want: "more lines than the headers"},
		{diff: "\x1b[1m" + added("x"), code: invalid, want: "color codes"},
		{diff: added("out/x"), want: "follows no link"},
		{diff: diffOf("link.txt", "x\n", "y\n"), want: "follows no link"},
		{diff: added("n.txt/x"), want: "only regular files"},
		{diff: added("new") + added("new/x"), want: "as a folder"},
		{diff: added("n.txt"), want: "n.txt, which the package has already"},
		{diff: diffOf("MAIN.tf", main, main+"\n"), want: "another case"},
		{diff: diffOf("gone.tf", "x\n", "y\n"), want: "no such file"},
		{diff: diffOf("n.txt", "a\nb\nX\n", "a\nb\nY\n"), want: "n.txt of module.m\nThe hunk at line 1 does not fit"},
		{diff: "--- a/n.txt\n+++ b/n.txt\n@@ -9,2 +9,2 @@\n-a\n+c\n b\n", want: "fits in several places"},
		{diff: "--- a/n.txt\n+++ b/n.txt\n@@ -1,0 +2 @@\n+c\n", want: "no lines of context"},
		{diff: diffOf("n.txt", "a\nb\n", ""), want: "more lines than the diff knows"},
		{diff: diffOf("unused/x.tf", "", "variable {\n"), want: "does not parse"},
		{diff: diffOf("x.tf", "", "variable \"host\" {}\n"), want: "Another variable block"},
		{diff: diffOf("x.tf", "", call("more", "./twice")), want: "adds module.m.module.more"},
		{diff: diffOf("x.tofu", "", download("more")), want: "adds module.m.module.more"},
		{diff: change("calls.tf", calls, call("two", "./twice"), ""), want: "removes module.m.module.two"},
		{diff: change("calls.tf", calls, "./twice", "./"), want: "the source of module.m.module.one"},
		{diff: change("calls.tf", calls, `"1"`, `"2"`), want: "the version of module.m.module.open"},
		{diff: change("main.tf", main, "git.example", "other.example"), want: "the source of module.m.module.far"},
		{diff: change("main.tf", main, `"a"`, `"b"`), want: "the source of module.m.module.open"},
		{diff: diffOf("override.tf", "", "locals { base = \"x\" }\n"), want: "the source of module.m.module.far"},
		{diff: diffOf("x.tf", "", protect("one")), want: "changes a guard_patch block"},
		{diff: diffOf("linked.txt", "# x\n", "# y\n"), code: CodeShared, want: "symbolic link"},
		{diff: added("twice/x"), target: "module.m.module.one", code: CodeShared, want: "module.m.module.two"},
		{diff: added("x"), target: "module.own", code: CodeOwnCode},
		{diff: added("x"), target: "module.n", code: module.CodeNoMatch},
		// A value that no source is made from can change.
		{diff: change("main.tf", main, "size = 1", "size = 2"), code: "none"},
	} {
		t.Run(row.want, func(t *testing.T) {
			t.Parallel()
			if row.target == "" {
				row.target = "module.m"
			}
			dir := install(t, acctest.Files{
				"main.tf": download("m", "given = var.v") + "variable \"v\" {}\n" + call("own", "./own") +
					patchBlock("p", `targets = ["`+row.target+`"]`, diffArgument),
				"m.patch": row.diff, "own/main.tf": "", installed + "m/main.tf": main, installed + "m/calls.tf": calls,
				installed + "m/n.txt": "a\nb\na\nb\n", installed + "m/link.txt": "-> n.txt", installed + "m/out": "-> ../../../own",
				installed + "m/linked.txt": "# x\n", installed + "m/twice/main.tf": "-> ../linked.txt",
				installed + "m.far/main.tf": "", installed + "m.open/main.tf": "",
			})
			before := snapshot(t, dir)
			if row.code == "none" {
				mustApply(t, dir)
				return
			}
			if row.code == "" {
				row.code = CodeDiffRefused
			}
			_, found := Apply(t.Context(), Request{WorkDir: dir})
			wantDiagnostic(t, found, row.code, row.want)
			wantFiles(t, dir, before, "after a refusal")
		})
	}
}

func TestGeneratedDiffsApplyWhereTheirLinesHaveMoved(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 0))
	for round := range 500 {
		var before, after string
		for i := range 1 + random.IntN(30) {
			line := fmt.Sprintln("line", i)
			before += line
			after += []string{"", "new\n" + line, "changed\n", line}[min(random.IntN(16), 3)]
		}
		if round%7 == 0 {
			before = strings.TrimSuffix(before, "\n")
		}
		if before == after || after == "" {
			continue
		}
		diff, above := diffOf("f", before, after), strings.Repeat("above\n", random.IntN(3))
		if round%2 == 0 {
			diff = byteOrderMark + strings.ReplaceAll(strings.TrimSuffix(diff, "\n"), "\n", "\r\n")
		}
		saved := func(text string) string { return above + text }
		if round%3 == 0 && strings.Contains(before, "\n") {
			saved = func(text string) string { return byteOrderMark + strings.ReplaceAll(above+text, "\n", "\r\n") }
		}
		changes, err := parseDiff(diff)
		acctest.Must(t, err)
		if got, err := applyHunks([]byte(saved(before)), changes[0]); string(got) != saved(after) {
			t.Fatalf("got %q and %v from %q with:\n%s", got, err, saved(before), diff)
		}
	}
}

// withEveryKindOfChange has a diff that changes, adds, deletes and renames files, and other arguments that build on it.
func withEveryKindOfChange(more string) acctest.Files {
	const main = "resource \"t\" \"x\" {}\n"
	return acctest.Files{
		"main.tf": download("m") + more,
		"m.patch": "diff --git a/main.tf b/main.tf\n" + diffOf("main.tf", main, main+"resource \"t\" \"added\" {}\n") +
			"diff --git a/old.tf b/old.tf\ndeleted file mode 100644\n" + diffOf("old.tf", "variable \"old\" {}\n", "") +
			"diff --git a/new/deep/a.txt b/new/deep/a.txt\nnew file mode 100644\n" + diffOf("new/deep/a.txt", "", "a\n") +
			"diff --git a/empty b/empty\nnew file mode 100644\nindex 0000000..e69de29\n" +
			"diff --git a/run.sh b/start.sh\nsimilarity index 100%\nrename from run.sh\nrename to start.sh\n" +
			"diff --git a/text.txt b/text.txt\n" + diffOf("text.txt", "old\n", "new\n"),
		installed + "m/main.tf": main, installed + "m/old.tf": "variable \"old\" {}\n", installed + "m/run.sh": "true\n",
		installed + "m/text.txt": "old\n",
	}
}

var everyKindOfChange = patchBlock("p", `targets = ["module.m"]`, diffArgument, "count = 2") +
	patchBlock("q", `targets = ["*.added"]`, `blocks = { timeouts = { create = "1h" } }`)

func TestADiffIsReversible(t *testing.T) {
	t.Parallel()
	dir := install(t, withEveryKindOfChange(everyKindOfChange))
	acctest.Must(t, os.Chmod(filepath.Join(dir, installed, "m/run.sh"), 0o700))
	before := snapshot(t, dir)
	result, _ := mustApply(t, dir)
	for _, want := range []string{"old.tf\n+++ /dev/null", "+a\n", `create = "1h"`} {
		if !strings.Contains(result.Diff(), want) {
			t.Errorf("want %q in:\n%s", want, result.Diff())
		}
	}
	patched := snapshot(t, dir)
	if _, has := patched[installed+"m/run.sh"]; has || patched[installed+"m/start.sh"] != before[installed+"m/run.sh"] {
		t.Errorf("run.sh is not renamed in %v", slices.Sorted(maps.Keys(patched)))
	}
	if again, _ := mustApply(t, dir); again.Changed || len(problemsIn(t, dir)) > 0 {
		t.Errorf("a second run changed something, or found %v", problemsIn(t, dir))
	}

	for _, name := range []string{"m/text.txt", "m/new/deep/a.txt"} {
		rewrite(t, dir, installed+name, func(text string) string { return text + "mine\n" })
		wantDiagnostic(t, problemsIn(t, dir), record.CodeDamaged, name)
		_, found := Undo(t.Context(), dir)
		wantDiagnostic(t, found, record.CodeDamaged, name)
		rewrite(t, dir, installed+name, func(text string) string { return strings.TrimSuffix(text, "mine\n") })
	}
	mustUndo(t, dir)
	wantFiles(t, dir, before, "after undo")
}

// The author has taken the diff, and init has installed that version over the patched one.
func TestANewVersionIsNotTakenForAPatchedOne(t *testing.T) {
	t.Parallel()
	dir := install(t, withEveryKindOfChange(everyKindOfChange))
	mustApply(t, dir)
	acctest.Must(t, os.RemoveAll(filepath.Join(dir, installed, "m")))
	released := acctest.Files{"main.tf": "", "text.txt": "new\n", "start.sh": "true\n"}
	released.WriteTo(t, filepath.Join(dir, installed, "m"))
	before := snapshot(t, filepath.Join(dir, installed, "m"))
	mustUndo(t, dir)
	wantFiles(t, filepath.Join(dir, installed, "m"), before, "after undo")
}

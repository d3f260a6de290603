package lock_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

type files = acctest.Files

const (
	installed = ".terraform/modules/"
	manifest  = installed + "modules.json"
	file      = lock.DefaultFile
)

func call(name, source string) string {
	return fmt.Sprintf("module %q {\n  source = %q\n}\n", name, source)
}

// A root is a working directory as init leaves it.
type root struct {
	t   *testing.T
	dir string
}

// newRoot installs what the fixtures in testdata lock. None of them may ever change.
func newRoot(t *testing.T) root {
	t.Helper()
	t.Setenv("TF_DATA_DIR", "")
	r := root{t: t, dir: t.TempDir()}
	files{
		"main.tf":       call("vpc", "acme/vpc/aws//modules/vpc") + call("local", "./local"),
		"local/main.tf": call("zip", "https://example.com/zip-1.0.0.zip?archive=zip&token=CANARY"),
		manifest: `{"Modules": [
			{"Key": "", "Source": "", "Dir": "."},
			{"Key": "leftover", "Source": "git::https://example.com/old.git", "Dir": ".terraform/modules/leftover"},
			{"Key": "local", "Source": "./local", "Dir": "local"},
			{"Key": "local.zip", "Source": "https://example.com/zip-1.0.0.zip?archive=zip&token=CANARY", "Dir": ".terraform/modules/local.zip"},
			{"Key": "vpc", "Source": "registry.opentofu.org/acme/vpc/aws//modules/vpc", "Version": "1.2.0", "Dir": ".terraform/modules/vpc/modules/vpc"},
			{"Key": "vpc.nat", "Source": "../nat", "Dir": ".terraform/modules/vpc/modules/nat"},
			{"Key": "vpc.nat.tags", "Source": "git::ssh://git@example.com/tags.git?depth=1&ref=main", "Dir": ".terraform/modules/vpc.nat.tags"}]}`,
		installed + "local.zip/main.tf":             "",
		installed + "vpc/.git/HEAD":                 "ref",
		installed + "vpc/caf\u00e9.txt":             "one\r\ntwo\n",
		installed + "vpc/logo.png":                  "\x00\r\n",
		installed + "vpc/link":                      "-> modules/nat",
		installed + "vpc/modules/vpc/main.tf":       call("nat", "../nat"),
		installed + "vpc/modules/vpc/builds/fn.zip": "built",
		installed + "vpc/modules/nat/main.tf":       call("tags", "git@example.com:tags.git?depth=1&ref=main"),
		installed + "vpc.nat.tags/main.tf":          "# Tags\n",
		file:                                        fixture(t),
	}.WriteTo(t, r.dir)
	return r
}

func fixture(t testing.TB) string { return fixtureOf(t, 1) }

// migrated is the first fixture after an update, which finds no commit in newRoot.
func migrated(t testing.TB) string {
	return strings.Replace(fixture(t), `"version": 1`, `"version": 2`, 1)
}

func fixtureOf(t testing.TB, version int) string {
	t.Helper()
	content, err := os.ReadFile(fmt.Sprintf("testdata/version%d.lock.json", version))
	acctest.Must(t, err)
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func (r root) write(name, content string) { files{name: content}.WriteTo(r.t, r.dir) }

func (r root) read(name string) string {
	content, err := os.ReadFile(filepath.Join(r.dir, name))
	acctest.Must(r.t, err)
	return string(content)
}

func (r root) edit(name, from, to string) {
	r.t.Helper()
	if !strings.Contains(r.read(name), from) {
		r.t.Fatalf("%s has no %s", name, from)
	}
	r.write(name, strings.ReplaceAll(r.read(name), from, to))
}

func (r root) tree() *module.Tree {
	r.t.Helper()
	tree, err := module.Load(r.dir)
	acctest.Must(r.t, err)
	return tree
}

var asRecorded = lock.Request{File: file, KeepIgnore: true}

// messages returns the diagnostics of a run that have one of the codes, or all if no code is given.
func (r root) messages(request lock.Request, codes ...diag.Code) []string {
	r.t.Helper()
	_, found := lock.Run(r.tree(), request)
	return slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
		return len(codes) > 0 && !slices.Contains(codes, d.Code)
	}).Messages()
}

func (r root) check(request lock.Request) []string {
	r.t.Helper()
	return r.messages(request)
}

func (r root) update(request lock.Request) string {
	r.t.Helper()
	request.Update = true
	result, found := lock.Run(r.tree(), request)
	wantMessages(r.t, found.Messages())
	return result.Changes
}

func requiringPins(excused ...string) lock.Request {
	request := asRecorded
	request.Policy = lock.Policy{RequirePins: true, AllowFloating: excused}
	return request
}

// wantMessages demands one message for each text, which holds it.
func wantMessages(t *testing.T, messages []string, texts ...string) {
	t.Helper()
	if !slices.EqualFunc(messages, texts, strings.Contains) || strings.Contains(strings.Join(messages, ""), "CANARY") {
		t.Errorf("got %q, want %q", messages, texts)
	}
}

func TestVersion1StillPasses(t *testing.T) {
	wantMessages(t, newRoot(t).check(lock.Request{File: file, Ignore: []string{"builds/**", "*.log"}}))
}

func TestACommitLastsAsLongAsItsContent(t *testing.T) {
	r := newRoot(t)
	r.write(file, fixtureOf(t, 2))
	wantMessages(t, r.check(asRecorded))

	// Another entry changes, so the lock is written, from copies that have no repository.
	r.edit(file, "module.local.module.zip", "module.old")
	r.update(asRecorded)
	if got := r.read(file); got != fixtureOf(t, 2) {
		t.Errorf("wrote:\n%s", got)
	}

	r.write(installed+"vpc.nat.tags/main.tf", "# Other tags\n")
	r.update(asRecorded)
	if got := r.read(file); strings.Count(got, `"commit"`) != 1 || strings.Contains(got, "89abcdef") {
		t.Errorf("the old commit is locked with new content:\n%s", got)
	}
}

func TestWritingIsStable(t *testing.T) {
	r := newRoot(t)
	r.update(lock.Request{File: "locks/new.json", Ignore: []string{"./builds/**", "*.log", "builds/**"}})
	if got := r.read("locks/new.json"); got != migrated(t) {
		t.Errorf("wrote:\n%s", got)
	}
}

func TestWhatTheHashCovers(t *testing.T) {
	for _, row := range []struct{ name, path, differs string }{
		{"the module", "vpc/modules/vpc/new.txt", "module.vpc"},
		{"a local module in the package", "vpc/modules/nat/new.txt", "module.vpc"},
		{"a sibling that is not called", "vpc/modules/other/new.txt", "module.vpc"},
		{"a download of a local module", "local.zip/new.txt", "module.local.module.zip"},
		{"a download of a local module in a package", "vpc.nat.tags/new.txt", "module.vpc.module.nat.module.tags"},
		{"a folder named as an ignored one", "vpc/docs/builds/new.txt", "module.vpc"},
		{"ignored in the package", "vpc/builds/a/new.txt", ""},
		{"ignored in the module", "vpc/modules/vpc/new.log", ""},
		{"ignored in its local module", "vpc/modules/nat/builds/new.txt", ""},
		{"a leftover", "leftover/main.tf", ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := newRoot(t)
			r.write(installed+row.path, "")
			if row.differs == "" {
				wantMessages(t, r.check(asRecorded))
			} else {
				wantMessages(t, r.check(asRecorded), row.differs+" differs from the module lock in content\n")
			}
		})
	}
}

func TestOtherIgnoreIsOneFailure(t *testing.T) {
	r := newRoot(t)
	wantMessages(t, r.check(lock.Request{File: file}), "lock -ignore ''")

	// It hides no change either.
	r.write(installed+"local.zip/new.txt", "")
	everything := lock.Request{File: file, Ignore: []string{"**", "CANARY"}}
	wantMessages(t, r.check(everything), "ignore differs", "module.local.module.zip differs")
	wantMessages(t, []string{r.update(everything)}, "~ ignore")
	wantMessages(t, r.check(everything))
}

func TestValidateIgnore(t *testing.T) {
	for pattern, want := range map[string]string{
		"": "inside a module", "./": "inside a module", "/builds": "inside a module", "a/../../b": "inside a module", "C:/builds": "inside a module",
		`builds\*`: "backslash", "!keep": "undoes", "[a": "not closed", strings.Repeat("{a,b}", 40): "limit",
	} {
		if err := lock.ValidateIgnore(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", pattern, err, want)
		}
	}
}

func TestUpdateSaysWhatChanged(t *testing.T) {
	r := newRoot(t)
	r.edit(manifest, "1.2.0", "1.3.0")
	r.edit(file, "module.local.module.zip", "module.old")
	r.edit(file, "git::ssh://", "git::ssh://user:CANARY@")
	wantMessages(t, r.check(asRecorded), "not in the module lock", "is gone", `set version = "1.2.0"`, "in source")
	const want = `Updated the module lock modules.lock.json
  ~ format: version 1 -> 2
  + module.local.module.zip (https://example.com/zip-1.0.0.zip?archive=zip)
  - module.old (https://example.com/zip-1.0.0.zip?archive=zip)
  ~ module.vpc
    version: 1.2.0 -> 1.3.0
  ~ module.vpc.module.nat.module.tags
    source:  another spelling -> git::ssh://example.com/tags.git?ref=main`
	if got := r.update(asRecorded); got != want {
		t.Errorf("got:\n%s", got)
	}
	if got := r.read(file); got != strings.Replace(migrated(t), "1.2.0", "1.3.0", 1) {
		t.Errorf("wrote:\n%s", got)
	}
}

func TestUpdateKeepsALinkAndItsMode(t *testing.T) {
	r := newRoot(t)
	r.write("link.json", "-> "+file)
	r.edit(manifest, "1.2.0", "1.3.0")
	r.update(lock.Request{File: "link.json", KeepIgnore: true})
	wantMessages(t, r.check(asRecorded))
	if info, err := os.Stat(filepath.Join(r.dir, file)); err != nil || info.Mode() != 0o600 {
		t.Errorf("the lock is now %v, %v", info, err)
	}
	if drafts, _ := filepath.Glob(filepath.Join(r.dir, file+"?*")); len(drafts) > 0 {
		t.Errorf("left %s behind", drafts)
	}
}

func TestUpdateThatCannotWrite(t *testing.T) {
	r := newRoot(t)
	r.write("locks", "-> nowhere")
	request := lock.Request{File: "locks/new.json", Update: true}
	wantMessages(t, r.messages(request, lock.CodeUnwritable), "The module lock locks/new.json cannot be written")
}

func TestANewLockIsReadableByAll(t *testing.T) {
	r := newRoot(t)
	r.update(lock.Request{File: "new.json"})
	if info, err := os.Stat(filepath.Join(r.dir, "new.json")); err != nil || info.Mode() != 0o644 {
		t.Errorf("the lock is %v, %v", info, err)
	}
}

func TestReadersNeverSeeHalfALock(t *testing.T) {
	tree := newRoot(t).tree()
	var workers sync.WaitGroup
	// The two writers disagree, so they keep rewriting the file.
	for _, request := range []lock.Request{
		{File: file, Update: true, Ignore: []string{"a"}},
		{File: file, Update: true, Ignore: []string{"b"}},
		asRecorded,
	} {
		workers.Go(func() {
			for range 50 {
				if _, found := lock.Run(tree, request); found.HasErrors() {
					t.Error(found)
				}
			}
		})
	}
	workers.Wait()
}

func TestMissingLockGivesItsCommand(t *testing.T) {
	wantMessages(t, newRoot(t).check(lock.Request{File: "my lock.json", Ignore: []string{"CANARY"}}), "lock -file 'my lock.json' -ignore PATTERN")
}

func TestManifestThatMakesNoSense(t *testing.T) {
	for _, row := range []struct{ name, from, to, want string }{
		{"folder outside the package", ".terraform/modules/local.zip", ".terraform/modules/vpc.nat.tags", "module.local.module.zip is not installed where guard expects it"},
		{"no version", `"Version": "1.2.0",`, "", "version of module.vpc is not known"},
		{"malformed version", "1.2.0", "latest", "version of module.vpc is not known"},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := newRoot(t)
			r.edit(manifest, row.from, row.to)
			wantMessages(t, r.messages(asRecorded, lock.CodeBadInstall), row.want)
		})
	}
}

func TestCodeInADotFolderIsAWarning(t *testing.T) {
	r := newRoot(t)
	wantMessages(t, r.messages(asRecorded, lock.CodeIncomplete))
	r.write(installed+"vpc/modules/.nat/main.tf", "")
	r.edit(installed+"vpc/modules/vpc/main.tf", "/nat", "/.nat")
	r.edit(manifest, "/nat", "/.nat")
	wantMessages(t, r.messages(asRecorded, lock.CodeIncomplete), "all the code of module.vpc\nIt uses the folder modules/.nat")
}

func TestFloatingAndItsExcuses(t *testing.T) {
	const vpc, tags = "module.vpc has", "module.vpc.module.nat.module.tags has"
	r := newRoot(t)
	for _, row := range []struct {
		name, pattern string
		want          []string
	}{
		{"a module and all in it", "module.vpc", nil},
		{"a local module on the way", "module.vpc.module.nat", []string{vpc}},
		{"only what is in a module", "module.vpc.*", []string{vpc}},
		{"at any depth", "*module.tags", []string{vpc}},
		{"the beginning of a name", "module.vp", []string{vpc, tags}},
		{"a nested name from the root", "module.tags", []string{vpc, tags}},
	} {
		t.Run(row.name, func(t *testing.T) { wantMessages(t, r.check(requiringPins(row.pattern)), row.want...) })
	}
}

func TestVersionFromAVariableIsNotChecked(t *testing.T) {
	r := newRoot(t)
	r.write("override.tf", "module \"vpc\" {\n  version = var.CANARY\n}\n")
	wantMessages(t, r.check(requiringPins("*.tags")), "could not check its version")
	wantMessages(t, r.check(asRecorded))
}

func TestDescribeAFolderThatIsCalledTwice(t *testing.T) {
	r := newRoot(t)
	r.write("again.tf", call("again", "./local"))
	r.write(installed+"again.zip/main.tf", "")
	r.edit(manifest, `{"Key": "local",`, `{"Key": "again", "Source": "./local", "Dir": "local"},
		{"Key": "again.zip", "Source": "https://example.com/zip-1.0.0.zip?archive=zip", "Dir": ".terraform/modules/again.zip"}, {"Key": "local",`)
	described, err := lock.DescribeCall(r.tree(), "local", "zip", nil)
	result, _ := lock.Run(r.tree(), asRecorded)
	if want := result.Installed["module.local.module.zip"]; described.Entry != want {
		t.Errorf("got %v, %v; want %v", described, err, want)
	}

	r.write(installed+"again.zip/main.tf", "# Newer\n")
	_, err = lock.DescribeCall(r.tree(), "local", "zip", nil)
	wantMessages(t, []string{fmt.Sprint(err)}, "module.again.module.zip and module.local.module.zip differ")
}

func TestDescribeFromAnExampleInsideTheModule(t *testing.T) {
	t.Setenv("TF_DATA_DIR", "")
	r := root{t: t, dir: filepath.Join(t.TempDir(), "examples", "basic")}
	r.write("../../main.tf", "")
	r.write("main.tf", call("this", "../.."))
	r.write(manifest, `{"Modules": [{"Key": "this", "Source": "../..", "Dir": "../.."}]}`)
	hashAfter := func(written string) string {
		r.write(written, "# Changed\n")
		described, err := lock.DescribeCall(r.tree(), "", "this", nil)
		acctest.Must(t, err)
		return described.Hash
	}
	if first := hashAfter("tfplan"); first != hashAfter("terraform.tfstate") || first == hashAfter("../../main.tf") {
		t.Error("the hash should follow the module's files alone")
	}
}

func TestATreeIsHashedOnce(t *testing.T) {
	r := newRoot(t)
	tree := r.tree()
	result, _ := lock.Run(tree, asRecorded)
	r.write(installed+"vpc/new.txt", "")

	described, err := lock.DescribeCall(tree, "", "vpc", []string{"*.log", "builds/**"})
	if want := result.Installed["module.vpc"]; err != nil || described.Entry != want {
		t.Errorf("the package was read again: got %v, %v; want %v", described.Entry, err, want)
	}
	wantMessages(t, r.check(asRecorded), "module.vpc differs")
}

func TestAnUnfinishedInitNeverPassesOrUpdates(t *testing.T) {
	r := newRoot(t)
	acctest.Must(t, os.Remove(filepath.Join(r.dir, manifest)))
	acctest.Must(t, os.RemoveAll(filepath.Join(r.dir, installed, "vpc.nat.tags")))
	run := func(update bool) []string {
		tree, err := module.LoadWith(r.dir, module.Options{Partial: true})
		acctest.Must(t, err)
		_, found := lock.Run(tree, lock.Request{File: file, KeepIgnore: true, Update: update, WarnOnly: true})
		if !found.HasErrors() || r.read(file) != fixture(t) {
			t.Errorf("it passed or wrote the lock, with %q", found.Messages())
		}
		return found.Messages()
	}
	for _, update := range []bool{false, true} {
		wantMessages(t, run(update), "module.local.module.zip is not installed", "Fix the error that init reported",
			"module.tags is not installed\nThe last init did not finish")
	}
	r.write(installed+"vpc/new.txt", "")
	for _, update := range []bool{false, true} {
		wantMessages(t, run(update), "module.vpc differs from the module lock in content")
	}
}

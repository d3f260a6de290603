package install_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAVendoredCopyServesEitherEngineWithNoSource(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.nested()
		s.hosts.Tag("odd", "v1", files{
			"sub/main.tf": saying(`file("${path.module}/../crlf.txt") == "a\r\nb\n" ? "kept" : "changed"`) + `resource "terraform_data" "nodes" {}`,
			"sub/more.tf": "-> ../impl/more.tf", "impl/more.tf": "", "crlf.txt": "a\r\nb\n", "ignored.zip": "\x00", "run.sh": "#!/bin/sh\n",
			".helmignore": "", ".gitignore": "*.log\n", "sub/.gitattributes": "* ident\n", ".github/ci.yml": "",
		})
		acctest.Must(t, os.Chmod(filepath.Join(s.hosts.RepositoryDir("odd"), "run.sh"), 0o700))
		s.hosts.Tag("odd", "v1", nil)
		s.hosts.Release("acme/odd/aws", "1.0.0", gitHost+"odd.git//sub?ref=v1")
		s.Write("more.tf", call("net", "git::https://deploy:CANARY@git.example.com/odd.git//sub?ref=v1")+call("odd", "acme/odd/aws")+
			strings.Replace(patchNodes, "{}", `{ default = "patched" }`, 1)+`output "line_ends" { value = module.odd.says }`)
		s.Write(".gitignore", "*.zip\n")
		s.lock()
		s.Guard("patch").OK()
		s.Guard("vendor").OK().Shows("+ leaf-1.0.0-", "+ odd-").Hides("Downloading")

		vendored := s.committed()
		for name, content := range vendored {
			inPackage := strings.Count(name, "/") > 1
			if strings.HasPrefix(name, vendorDir) && (strings.Contains(content, "CANARY") || strings.Contains(content, "guard patch")) ||
				inPackage && (strings.Contains(name, "/.git") || strings.HasPrefix(content, "-> ")) {
				t.Errorf("%s is vendored with %q", name, content)
			}
		}
		if info, err := os.Stat(filepath.Join(s.Dir, s.only(vendorDir+"/*/run.sh"))); err != nil || info.Mode()&0o100 == 0 {
			t.Errorf("the script cannot be run: %v", err)
		}
		s.only(vendorDir + "/*/.helmignore")
		s.Guard("vendor").OK().Shows("is up to date")

		s.hosts.DeleteRepositories()
		s.remove(".terraform")
		for _, w := range []site{s, s.cloneFor(s.otherEngine(), "--config=core.autocrlf=true", "--config=core.symlinks=false")} {
			before := w.committed()
			w.Guard("vendor", "-check").OK()
			if _, err := os.Stat(filepath.Join(w.Dir, ".terraform")); err == nil {
				t.Error("a check made a data directory")
			}
			w.Guard("init").OK().Hides("Downloading")
			w.plan().OK().Shows("leaf 1.0.0", `"patched"`, `line_ends = "kept"`)
			w.Exec(filepath.Join(w.Dir, installed, "odd", "run.sh")).OK()
			w.Guard("lock").OK().Shows("is up to date")
			w.wantUnchanged(before)
		}
	})
}

func TestAVendoredCopyThatDoesNotFit(t *testing.T) {
	s := onOneEngine(t)
	s.nested()
	s.Guard("vendor").Fails("The module lock modules.lock.json is missing")
	s.lock()
	s.Guard("vendor", "-check").Fails("modules.vendor is missing")
	s.Guard("vendor").OK()
	s.Write(vendorDir+"/README.md", "Ours\n")
	whole := s.committed()
	folder, index := s.only(vendorDir+"/leaf-*"), vendorDir+"/index.json"
	outside := t.TempDir()
	says("leaf 1.0.0").WriteTo(t, outside)
	link := func(name, target string) {
		s.remove(name)
		files{name: "-> " + target}.WriteTo(t, s.Dir)
	}
	const differs = "The vendored copy of " + leaf + " differs from the module lock"

	for name, row := range map[string]struct {
		damage func()
		want   []string
	}{
		"edited":        {func() { s.edit(folder+"/main.tf", "1.0.0", "6.6.6") }, []string{differs, "has changed in main.tf"}},
		"added to":      {func() { s.Write(folder+"/more.tf", "") }, []string{differs, "has changed in more.tf"}},
		"deleted":       {func() { s.remove(folder) }, []string{differs, "has changed in main.tf"}},
		"linked file":   {func() { link(folder+"/main.tf", outside+"/main.tf") }, []string{differs}},
		"linked folder": {func() { link(folder, outside) }, []string{differs}},
		"edited with its index": {func() {
			before := digest(s.Read(folder + "/main.tf"))
			s.edit(folder+"/main.tf", "1.0.0", "6.6.6")
			s.edit(index, before, digest(s.Read(folder+"/main.tf")))
		}, []string{differs, "does not have the locked hash"}},
		"not listed":     {func() { s.edit(index, "acme/leaf/aws", "acme/other/aws") }, []string{leaf + " is not in modules.vendor"}},
		"path outside":   {func() { s.edit(index, `"inner/main.tf"`, `"../../main.tf"`) }, []string{"index.json is missing or damaged"}},
		"folder outside": {func() { s.edit(index, `"dir": "."`, `"dir": ".."`) }, []string{"index.json is missing or damaged"}},
		"merge conflict": {func() { s.edit(index, `  "packages"`, "<<<<<<< HEAD\n") }, []string{"index.json is missing or damaged"}},
	} {
		t.Log(name)
		row.damage()
		s.Guard("vendor", "-check").Fails(row.want...)
		s.Guard("init").Fails(row.want...).Hides("Downloading")
		s.Guard("vendor").OK()
		s.wantUnchanged(whole)
	}
	if _, err := os.Stat(filepath.Join(outside, "main.tf")); err != nil {
		t.Errorf("a repair followed a link: %v", err)
	}

	s.edit(index, `"version": 1`, `"version": 3`)
	s.Guard("vendor").Fails("modules.vendor is of a newer format")
	s.Write(index, whole[index])

	s.Config(enforced + call("leaf", "acme/leaf/aws"))
	s.lock()
	s.Guard("vendor", "-check").Fails("top-1.0.0-", "is not in the module lock")
	s.Guard("vendor").OK().Shows("- top-1.0.0-").Hides("leaf-1.0.0")
	s.Guard("vendor", "-check").OK()

	s.remove(lockFile)
	s.Guard("init").Fails("The module lock modules.lock.json is missing")
}

func TestVendorRefusesALinkOutOfThePackage(t *testing.T) {
	s := onOneEngine(t)
	s.release("net", "1.0.0", files{"main.tf": "", "here": "-> .", "chained": "-> here/..", "absolute": "-> " + s.Home})
	s.Write("main.tf", call("net", "acme/net/aws"))
	s.lock()
	for _, name := range []string{"absolute", "chained"} {
		before := s.committed()
		s.Guard("vendor").Fails("The package of module.net has a link that leads out of it", name)
		s.wantUnchanged(before)
		s.Guard("lock", "-ignore=absolute", "-ignore="+name).OK()
	}
	s.Guard("vendor").OK()
}

func TestTwoLocksShareAVendoredCopy(t *testing.T) {
	s := onOneEngine(t)
	s.release("net", "1.0.0", says("old"))
	s.Write("main.tf", call("net", "acme/net/aws")+saying("module.net.says"))
	s.Guard("upgrade", "-file=prod.json").OK()
	s.Guard("vendor", "-file=prod.json").OK()
	s.release("net", "1.1.0", says("new"))
	s.Guard("upgrade", "-file=test.json").OK()
	s.hosts.DeleteRepositories()
	for file, text := range map[string]string{"prod.json": "old", "test.json": "new"} {
		s.Guard("vendor", "-check", "-file="+file).OK()
		s.Guard("init", "-file="+file).OK()
		s.plan().OK().Shows(`says = "` + text)
	}
}

// The fixture is a root module with a lock of version 2 and a vendored copy of version 1. It may never change.
func TestTheFirstVendoredFormatStillOpens(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.Copy("internal/install/testdata/vendor1", ".")
		before := s.committed()
		s.Guard("vendor", "-check").OK()
		s.Guard("init").OK()
		s.plan().OK().Shows(`says = "from a link"`)
		s.Exec(filepath.Join(s.Dir, installed, "net", "run.sh")).OK()

		s.remove(vendorDir)
		s.Guard("vendor").OK()
		s.wantUnchanged(before)
	})
}

func digest(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func TestTheGuidesRecipeForASiteWithNoNetwork(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.nested()
		s.Guard("init", "-upgrade").OK()
		s.Guard("vendor").OK()
		// terraform providers mirror asks a registry, so the tests' own mirror stands in for its result.
		offline := acctest.NewOn(t, s.Engine, "")
		offline.ChooseEngine()
		s.committed().WriteTo(t, offline.Dir)
		acctest.Must(t, os.Rename(filepath.Join(offline.Home, "mirror"), filepath.Join(offline.Dir, "providers.mirror")))
		s.hosts.Serve(offline)
		s.hosts.DeleteRepositories()
		offline.Guard("init", "-plugin-dir=providers.mirror").OK().Hides("Downloading")
		offline.Run("plan").OK().Shows("leaf 1.0.0")
	})
}

func TestUpgradeLocksFilesThatAreNoLongerIgnored(t *testing.T) {
	s := onOneEngine(t)
	s.release("net", "1.0.0", files{"main.tf": saying("1"), "docs/notes.md": "Notes\n"})
	calls := call("a", "acme/net/aws") + call("b", "acme/net/aws")
	s.Config(calls + `data "guard_module_lock" "this" { ignore = ["docs"] }`)
	s.Guard("upgrade").OK()
	s.Guard("vendor").OK()

	s.remove(".terraform")
	s.Config(calls + enforced)
	s.Guard("upgrade", "module.a").OK()
	s.only(installed + "b/docs/notes.md")
	s.only(vendorDir + "/*/docs/notes.md")
	s.only(vendorDir + "/net-*")

	s.Config(call("a", "acme/net/aws") + enforced)
	s.Guard("upgrade", "-check").OK().Shows("would change 1 module")
}

func TestVendorNamesWhatIsWrongWithItsOwnFiles(t *testing.T) {
	s := onOneEngine(t)
	s.Write("main.tf", saying("1"))
	s.Guard("upgrade").OK()
	s.Guard("vendor").OK().Shows("Updated modules.vendor")

	s.Write(vendorDir+"/.gitattributes", "* text\n")
	s.Guard("vendor", "-check").Fails(".gitattributes is missing or edited")
	s.Guard("vendor").OK().Shows("Updated modules.vendor")
	s.edit(vendorDir+"/index.json", `  "modules"`, "<<<<<<< HEAD\n  \"modules\"")
	s.Guard("vendor", "-check").Fails("line 3 begins a merge conflict")
}

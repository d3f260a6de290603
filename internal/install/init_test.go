package install_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestInitInstallsTheLockedVersionAtAnyDepth(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.nested()
		s.lock()
		s.release("leaf", "1.1.0", files{"main.tf": saying("var.now_required") + `variable "now_required" {}`})
		s.hosts.Release("acme/middle/aws", "2.0.0", gitHost+"absent.git")

		clone := s.clone()
		before := clone.committed()
		clone.Guard("init", "-no-color").OK().Shows("has been successfully initialized", "match modules.lock.json").Hides("1.1.0", "\x1b")
		clone.plan().OK().Shows("leaf 1.0.0")
		clone.wantUnchanged(before)

		s.hosts.DeleteRepositories()
		clone.Env["NO_COLOR"] = "1"
		clone.Guard("init").OK().Hides("Downloading", "\x1b")
	})
}

func TestInitRestoresEveryKindOfSource(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		content := func(text string) files {
			return files{"main.tf": saying(`"` + text + `"`), "modules/sub/main.tf": call("up", "../..") + saying("module.up.says")}
		}
		commit := s.release("net", "1.0.0", content("locked"))
		s.hosts.Tag("net", "deleted", nil)
		s.hosts.Release("acme/sub/aws", "1.0.0", gitHost+"net.git//modules?ref=v1.0.0&depth=1")
		archive := s.hosts.Archive("net.zip", files{"net-1.0/main.tf": saying(`"locked"`)})
		s.hosts.Release("acme/zip/aws", "1.0.0", archive+"//net-1.0")
		folder := t.TempDir()
		content("locked").WriteTo(t, folder)

		config, outputs := enforced, ""
		for i, source := range []string{
			"acme/net/aws", "registry.example.com/acme/net/aws//modules/sub", "acme/sub/aws//sub", "acme/zip/aws",
			gitHost + "net.git?ref=v1.0.0", gitHost + "net.git//modules/sub?ref=v1.0.0", gitHost + "net.git?ref=deleted&depth=1",
			"git::https://deploy:CANARY@git.example.com/net.git?ref=v1.0.0&depth=1", "git@git.example.com:net.git",
			archive + "//*?token=CANARY", folder, folder + "//modules/sub",
		} {
			config, outputs = config+call(fmt.Sprint("m", i), source), outputs+fmt.Sprintf("module.m%d.says, ", i)
		}
		s.Config(config + saying(`join("+", distinct([`+outputs+`]))`))
		s.lock()
		if locked := s.locked(); locked["module.m0"].Commit != commit || locked["module.m5"].Commit != commit ||
			locked["module.m9"].Commit != "" || locked["module.m10"].Commit != "" {
			t.Errorf("wrong commits in %s", s.Read(lockFile))
		}

		// The tag and the branch move, and one tag goes.
		s.release("net", "1.0.0", content("moved"))
		acctest.Git(t, s.hosts.RepositoryDir("net"), "tag", "--delete", "deleted")
		clone := s.clone()
		before := clone.committed()
		result := clone.Guard("init").OK().Shows("Fetching the locked commit " + commit).Hides("CANARY")
		if count := result.Count("Downloading " + gitHost + "net.git"); count != 4 {
			t.Errorf("want one download for each spelling, and one more for the deleted tag, in:\n%s", result.Output)
		}
		clone.plan().OK().Shows(`says = "locked"`)
		clone.Guard("lock").OK().Shows("is up to date")
		clone.wantUnchanged(before)

		// Guard locks what it installs just as it locks what the engine does.
		clone.edit("main.tf", "ref=deleted", "ref=main")
		clone.Guard("upgrade").OK().Hides("CANARY")
		upgraded := clone.Read(lockFile)
		clone.remove(".terraform")
		clone.remove(lockFile)
		clone.lock()
		if got := clone.Read(lockFile); got != upgraded || strings.Contains(got, "CANARY") {
			t.Errorf("guard upgrade locked:\n%s\nand guard lock:\n%s", upgraded, got)
		}
	})
}

func TestInitWithSourcesMadeOfVariablesAndAnotherDataDirectory(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.release("net", "1.0.0", says("net 1.0.0"))
		constant := "const = true"
		if s.Engine.Tofu {
			constant = ""
		}
		s.Module("root", fmt.Sprintf(`
variable "name" { %s }
variable "lock" { default = "env/prod.json" }
locals { source = "acme/${var.name}/aws" }
module "net" { source = local.source }
data "guard_module_lock" "this" { file = var.lock }
`, constant)+saying("module.net.says"))
		s.Write("root/prod.tfvars", `name = "net"`)
		s.Env["TF_DATA_DIR"] = "../data"
		s.Guard("upgrade", "-chdir=root", "-var-file=prod.tfvars").OK().Shows("Created the module lock env/prod.json")
		s.release("net", "1.1.0", says("net 1.1.0"))

		files{"real/keep": "", "data": "-> real"}.WriteTo(t, s.Home)
		s.Env["TF_DATA_DIR"] = filepath.Join(s.Home, "data")
		s.Guard("init", "-chdir=root").Fails("The source or version of module.net cannot be worked out", "root/main.tf line 10")
		s.Guard("init", "-chdir=root", "-var", "name=other").Fails("The source of module.net no longer fits")
		s.Guard("-chdir=root", "init", "-var", "name=net", "-backend=false").OK()
		s.Run("-chdir=root", "plan", "-var=name=net").OK().Shows("net 1.0.0")
	})
}

func TestInitRefusesBlocksThatDoNotFitTheLock(t *testing.T) {
	s := onOneEngine(t)
	s.release("net", "1.0.0", says("1"))
	s.release("net", "2.0.0", says("2"))
	kept := call("kept", gitHost+"net.git?ref=v1.0.0")
	s.Write("main.tf", kept+call("version", "acme/net/aws", `version = "1.0.0"`)+call("source", gitHost+"net.git?ref=v1.0.0"))
	s.lock()

	s.Write("main.tf", kept)
	s.Guard("init").Fails("module.source is in the module lock, but is gone", "guard upgrade module.version")

	s.Write("main.tf", kept+call("version", "acme/net/aws", `version = "2.0.0"`)+call("source", gitHost+"net.git?ref=v2.0.0")+call("new", "acme/net/aws"))
	s.Init().OK()
	before := s.committed()
	s.Guard("init").Fails("module.new is not in the module lock", "guard upgrade module.new",
		"The source of module.source no longer fits", "The version of module.version no longer fits").Hides("module.kept")
	s.wantUnchanged(before)
	if result := s.plan().Fails(); result.Count("Module not installed") != 3 {
		t.Errorf("what the plain init installed is still there for a plan:\n%s", result.Output)
	}
}

func TestInitFromALockOfVersion1(t *testing.T) {
	s := onOneEngine(t)
	s.nested()
	s.lock()
	old := regexp.MustCompile(` *"commit": .*\n`).ReplaceAllString(strings.Replace(s.Read(lockFile), `"version": 2`, `"version": 1`, 1), "")
	s.Write(lockFile, old)
	s.release("leaf", "1.1.0", says("leaf 1.1.0"))
	clone := s.clone()
	clone.Guard("init").OK()
	clone.plan().OK().Shows("leaf 1.0.0")
	if clone.Read(lockFile) != old {
		t.Error("init changed the lock")
	}
	clone.Guard("lock").OK().Shows("format: version 1 -> 2", leaf+": recorded the commit")

	s.release("leaf", "1.0.0", says("moved"))
	clone = s.clone()
	clone.Guard("init").Fails(leaf+" differs from the module lock in content", "no commit to go back to")
	clone.plan().Fails("Module not installed")
}

func TestInitRestoresARegistryModuleThatWasWithdrawn(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.release("untagged", "1.0.0", files{"modules/sub/main.tf": saying(`"untagged"`)})
		s.hosts.Release("acme/untagged/aws", "1.0.0", gitHost+"untagged.git//modules?ref=v1.0.0&depth=1")
		s.release("unlisted", "1.0.0", says("unlisted"))
		s.Write("main.tf", call("a", "acme/untagged/aws//sub")+call("b", "acme/unlisted/aws")+
			saying(`"${module.a.says} ${module.b.says}"`))
		s.lock()

		acctest.Git(t, s.hosts.RepositoryDir("untagged"), "tag", "--delete", "v1.0.0")
		s.release("unlisted", "2.0.0", says("newer"))
		s.hosts.Withdraw("acme/unlisted/aws", "1.0.0")
		s.remove(".terraform")
		s.Guard("init").OK()
		s.plan().OK().Shows("untagged unlisted")
	})
}

func TestInitSaysWhatCannotBeHad(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.release("gone", "1.0.0", says("1"))
		s.release("rewritten", "1.0.0", says("2"))
		s.Write("main.tf", call("gone", "git::https://deploy:CANARY@git.example.com/gone.git?ref=v1.0.0")+
			call("rewritten", "acme/rewritten/aws")+call("zip", s.hosts.Archive("a.zip", says("3"))+"?token=CANARY"))
		s.lock()
		s.hosts.DeleteRepositories()
		s.release("rewritten", "1.0.0", says("other"))
		s.hosts.Archive("a.zip", says("other"))

		clone := s.clone()
		clone.Guard("init").Fails(
			"module.gone cannot be downloaded from", "does not appear to be a git repository",
			"module.rewritten differs from the module lock in content", "cannot be fetched",
			"module.zip differs from the module lock in content",
		).Hides("CANARY", "guard-download-only")
		if left, _ := filepath.Glob(filepath.Join(clone.Dir, installed, "[a-z]*", "*")); len(left) > 0 {
			t.Errorf("left %s", left)
		}

		// Without a lock the engine downloads, and quotes the source.
		clone.remove(lockFile)
		clone.Guard("init").Fails("Failed to download module", "init failed").Hides("CANARY")
	})
}

func TestInitCatchesAnEngineThatInstallsSomethingElse(t *testing.T) {
	s := onOneEngine(t)
	s.nested()
	s.lock()
	s.release("leaf", "1.1.0", says("leaf 1.1.0"))
	s.Env["TF_CLI_ARGS_init"] = "-upgrade"
	s.Guard("init").Fails(leaf + " differs from the module lock in version and content")
	s.plan().Fails("Module not installed")
}

const patchNodes = `data "guard_patch" "this" {
  targets = ["module.net.terraform_data.nodes"]
  set     = { input = var.text }
}
variable "text" {}
`

func nodes(name string) files {
	return files{"main.tf": fmt.Sprintf("resource \"terraform_data\" %q {\n  input = \"authored\"\n}\n", name), "notes.txt": "Notes\n"}
}

func TestInitPatchesAndRepairs(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.release("net", "1.0.0", nodes("nodes"))
		s.Config(patchNodes + call("net", "acme/net/aws"))
		const patched, text = installed + "net/main.tf", "-var=text=patched"
		for _, hasLock := range []bool{false, true} {
			s.Guard("init", text).OK()
			s.Write(patched, s.Read(patched)+"# By hand\n")
			s.Guard("init", text).OK().Shows("Installing net again", "Applied 1 guard_patch block")
			s.plan(text).OK().Shows(`"patched"`)
			if _, err := os.Stat(filepath.Join(s.Dir, lockFile)); (err == nil) != hasLock {
				t.Fatalf("the lock: %v", err)
			}
			s.Guard("lock").OK()
		}
		s.Write(installed+"net/notes.txt", "Edited\n")
		s.Guard("init", text).OK().Shows("Restoring module.net, which differs from the module lock in notes.txt")
		s.Guard("lock", "-check").OK()
	})
}

func TestInitAfterABlockThatAnOrderPassesThroughIsRenamed(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.release("net", "1.0.0", nodes("nodes"))
		s.Config(call("net", "acme/net/aws") + `
resource "terraform_data" "first" {}
data "guard_patch" "this" {
  targets = ["module.net.terraform_data.nodes"]
  after   = ["terraform_data.first"]
}`)
		s.Guard("init").OK().Shows("guard_patch_")
		s.edit("main.tf", `module "net"`, `module "renamed"`)
		s.edit("main.tf", "module.net.", "module.renamed.")
		s.Guard("init").OK().Shows("Removed generated files")
		s.plan().OK()

		// With a lock, a fresh data directory meets the generated files of the last one.
		s.Guard("lock").OK()
		s.remove(".terraform")
		s.Guard("init").OK()
		s.plan().OK()
	})
}

func TestInitLeavesTheRestToTheEngine(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.release("net", "1.0.0", says("1"))
		s.Write("main.tf", "module {")
		s.Guard("init").Fails("Unclosed configuration block", "init failed")

		s.Write("main.tf", "terraform {\n  backend \"local\" {}\n}\n"+call("net", "acme/net/aws")+saying("module.net.says"))
		s.Write("main.tftest.hcl", "run \"other\" {\n  module {\n    source = \"acme/net/aws\"\n  }\n}\n")
		s.Guard("upgrade").OK()
		s.Guard("init", "-no-such-option").Fails("init failed")
		result := s.Guard("init", "-backend-config", "path=one.tfstate", "-format=json").OK().Shows("successfully initialized")
		acctest.Decode[struct{ Version int }](t, result.Stdout)
		s.Guard("init", "-upgrade").OK()
		s.Run("test").OK().Shows("1 passed")
		s.Run("apply", "-auto-approve").OK()

		// The engine asks whether to copy the state, and reads the answer.
		delete(s.Env, "TF_INPUT")
		s.Exec("sh", "-c", `echo yes | "$0" init -cli "$1" -migrate-state -backend-config=path=two.tfstate`, s.GuardPath(), s.Engine.Path).
			OK().Shows("Enter a value:")
		if !strings.Contains(s.Read("two.tfstate"), "says") {
			t.Error("the state was not copied")
		}
	})
}

func TestAPackageCannotReachOutside(t *testing.T) {
	s := onOneEngine(t)
	s.release("path", "1.0.0", files{"main.tf": call("out", "../../../..")})
	s.release("name", "1.0.0", files{"main.tf": call("../../../out", "acme/path/aws")})
	s.release("loop", "1.0.0", files{"main.tf": call("loop", "acme/loop/aws")})
	s.Write("main.tf", call("path", "acme/path/aws")+call("name", "acme/name/aws")+call("loop", "acme/loop/aws"))
	before := s.committed()
	s.Guard("upgrade").Fails("module.path.module.out leads out of its package", "has an invalid name", "calls a module that contains it")
	s.wantUnchanged(before)
}

func TestInitRestoresSubmodulesTwiceAtOnceFromAGitHook(t *testing.T) {
	s := onOneEngine(t)
	s.hosts.Tag("inner", "v1", says("locked"))
	s.hosts.Tag("outer", "v0", files{"main.tf": call("inner", "./inner") + saying("module.inner.says")})
	acctest.Git(t, s.hosts.RepositoryDir("outer"), "submodule", "add", "../inner.git", "inner")
	s.hosts.Tag("outer", "v1", nil)
	s.Config(enforced + call("outer", gitHost+"outer.git?ref=v1") + saying("module.outer.says"))
	s.lock()
	// The locked commit is now on no branch and has no tag.
	acctest.Git(t, s.hosts.RepositoryDir("outer"), "checkout", "-B", "main", "v0")
	acctest.Must(t, os.RemoveAll(filepath.Join(s.hosts.RepositoryDir("outer"), "inner")))
	s.hosts.Tag("outer", "v1", says("moved"))

	clone := s.clone()
	head := acctest.Git(t, clone.Dir, "rev-parse", "HEAD")
	clone.Env["GIT_DIR"] = filepath.Join(clone.Dir, ".git")
	one, other := clone.StartGuard("init"), clone.StartGuard("init")
	if downloads := one.Wait().OK().Count("Downloading") + other.Wait().OK().Count("Downloading"); downloads != 1 {
		t.Errorf("%d downloads", downloads)
	}
	clone.plan().OK().Shows(`says = "locked"`)
	if acctest.Git(t, clone.Dir, "rev-parse", "HEAD") != head {
		t.Error("guard worked on the user's repository")
	}

	acctest.Git(t, s.hosts.RepositoryDir("outer"), "tag", "--delete", "v1")
	clone.remove(".terraform")
	clone.Guard("init").OK()
	clone.plan().OK().Shows(`says = "locked"`)
}

func TestInitInAWorkingDirectoryBehindALink(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/net", "v1", acctest.Files{"main.tf": ""})
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), ""))
	acctest.Files{
		"stacks/prod/main.tf":   `module "common" { source = "../common" }`,
		"stacks/common/main.tf": `module "net" { source = "git::https://git.example.com/acme/net.git?ref=v1" }`,
		"prod":                  "-> stacks/prod",
	}.WriteTo(t, w.Dir)
	w.Run("-chdir=prod", "get").OK()
	w.Guard("-chdir=prod", "lock").OK()
	acctest.Must(t, os.RemoveAll(filepath.Join(w.Dir, "stacks/prod/.terraform")))
	w.Guard("-chdir=prod", "init").OK()
	w.Guard("-chdir=prod", "lock", "-check").OK()
}

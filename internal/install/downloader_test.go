//go:build unix

package install_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// limited is a module whose size must be at most the limit, which it reads from a file of its own.
func limited(limit int) files {
	return files{"limit.txt": fmt.Sprint(limit), "main.tf": `variable "size" {
  validation {
    condition     = var.size <= tonumber(file("${path.module}/limit.txt"))
    error_message = "Too large."
  }
}
` + saying("var.size")}
}

const tooLarge = "size = 7 <error failed-validation>"

// badDefault is a mistake that is reported in the module's own file.
const badDefault = "variable \"n\" {\n  type    = number\n  default = \"x\"\n}\n"

// watchedEngine returns a program for -cli that runs the real engine, and a function that returns the subcommands
// with which it has run since that was last called.
func (s site) watchedEngine() (path string, runs func() string) {
	dir := s.t.TempDir()
	path, log := filepath.Join(dir, filepath.Base(s.Engine.Path)), filepath.Join(dir, "log")
	script := fmt.Sprintf("#!/bin/sh\necho \"${2:-$1}\" >>%q\nexec %q \"$@\"\n", log, s.Engine.Path)
	// A shell writes it, as a file that this process has open for writing cannot be run while another test forks.
	s.Exec("sh", "-c", `printf %s "$1" >"$0" && chmod +x "$0"`, path, script).OK()
	return path, func() string {
		logged, _ := os.ReadFile(log)
		acctest.Must(s.t, os.RemoveAll(log))
		return string(logged)
	}
}

func (s site) audit(args ...string) acctest.Result {
	s.t.Helper()
	return s.Guard(append([]string{"audit", "-download", "-format", "json"}, args...)...)
}

func (s site) cacheDir() string {
	if s.Env["GUARD_CACHE_DIR"] == "" {
		s.Env["GUARD_CACHE_DIR"] = s.t.TempDir()
	}
	return s.Env["GUARD_CACHE_DIR"]
}

// cached returns the paths in the cache that match a pattern below the folder of an origin.
func (s site) cached(pattern string) []string {
	s.t.Helper()
	matches, _ := filepath.Glob(filepath.Join(s.cacheDir(), "modules", "v1", "*", pattern))
	if len(matches) == 0 {
		s.t.Fatalf("the cache has no %s", pattern)
	}
	return matches
}

func TestTwentyRootsShareOneDownload(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		pool := limited(5)
		pool["more.tf"] = badDefault
		s.release("pool", "1.0.0", pool)
		config := files{}
		for i := range 20 {
			config[fmt.Sprintf("envs/e%02d/main.tf", i)] = call("pool", "acme/pool/aws", `version = "1.0.0"`, "size = 1")
		}
		config["envs/e07/main.tf"] = call("pool", "acme/pool/aws", `version = "1.0.0"`, tooLarge)
		config["envs/e12/main.tf"] = call("pool", "acme/pool/aws", `version = "1.0.0"`, "size = 1", "seize = 1 <error unknown-argument>")
		want := append(s.WriteMarked(config), "envs/e00/"+installed+"pool/more.tf:3 error invalid-value")
		acctest.Git(t, s.Dir, "init", "--quiet")
		acctest.Git(t, s.Dir, "add", ".")
		acctest.Git(t, s.Dir, "commit", "--message", "Roots")
		engine, runs := s.watchedEngine()

		s.audit("-recursive", "-cli", engine).WantFindings(want).Shows(`"uninstalled_modules": 0`)
		if got := strings.Count(runs(), "get"); got != 1 {
			t.Errorf("%d downloads", got)
		}
		if status := acctest.Git(t, s.Dir, "status", "--porcelain", "--ignored"); status != "" {
			t.Errorf("the repository has changed:\n%s", status)
		}

		s.hosts.DeleteRepositories()
		s.Guard("audit", "-recursive", "-download", "-cli", engine).Fails("and 17 others", "3: default =").Hides(s.Home)
		s.Guard("-chdir=envs/e03", "why", "-download", "-cli", engine, "module.pool.var.size").OK().Hides("not installed")
		// The cache is warm, but is not read without the option.
		s.Guard("audit", "-recursive", "-cli", engine).Fails("20 module calls that are not installed", "with -download")
		if got := runs(); got != "" {
			t.Errorf("the engine ran: %s", got)
		}
	})
}

func TestASourceThatCanMoveIsResolvedOnceInEachRun(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.release("pool", "1.0.0", limited(9))
		// The name of this branch reads like a version.
		acctest.Git(t, s.hosts.RepositoryDir("pool"), "branch", "1.0")
		moving := call("branch", gitHost+"pool.git?ref=1.0", tooLarge) + call("shallow", gitHost+"pool.git?ref=1.0&depth=1", tooLarge) +
			call("head", gitHost+"pool.git", tooLarge) +
			call("range", "acme/pool/aws", `version = "~> 1.0"`, tooLarge) + call("tag", gitHost+"pool.git?ref=v1.0.0", "size = 7")
		want := s.WriteMarked(files{"a/main.tf": moving, "b/main.tf": moving})
		s.audit("a", "b").OK()

		s.release("pool", "1.1.0", limited(5))
		acctest.Git(t, s.hosts.RepositoryDir("pool"), "branch", "--force", "1.0")
		engine, runs := s.watchedEngine()
		s.audit("-cli", engine, "a", "b").WantFindings(want)
		if got := strings.Count(runs(), "get"); got != 4 {
			t.Errorf("%d downloads", got)
		}
	})
}

func TestTheLockDecidesWhatIsDownloaded(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.cacheDir()
		s.release("pool", "1.0.0", limited(5))
		s.release("top", "1.0.0", files{"modules/inner/main.tf": "variable \"size\" {}\n" +
			call("pool", "acme/pool/aws", `version = "~> 1.0"`, "size = var.size")})
		want := s.WriteMarked(files{"main.tf": acctest.RequiredProviders + enforced +
			call("top", "acme/top/aws//modules/inner", tooLarge) + call("head", gitHost+"pool.git", tooLarge)})
		s.Guard("upgrade").OK()
		s.remove(".terraform")
		s.release("pool", "1.1.0", limited(9))
		s.audit().WantFindings(want)

		engine, runs := s.watchedEngine()
		s.audit("-cli", engine).WantFindings(want)
		if got := runs(); got != "" {
			t.Errorf("the engine ran: %s", got)
		}
		for _, path := range s.cached("*/limit.txt") {
			acctest.Must(t, os.WriteFile(path, []byte("9"), 0o600))
		}
		s.audit().WantFindings(want)

		// The older commit that the lock has led to is not what the branch gives.
		locked := s.Read(lockFile)
		s.remove(lockFile)
		s.edit("main.tf", enforced, "")
		s.audit().OK()

		s.Write(lockFile, locked)
		s.edit("main.tf", "pool.git", "pool.git?ref=v1.1.0")
		s.audit().Fails("lock-outdated", "module.head", "failed-validation")
	})
}

func TestADamagedCacheIsDownloadedAgain(t *testing.T) {
	s := onOneEngine(t)
	s.cacheDir()
	s.release("pool", "1.0.0", limited(5))
	s.release("pool", "2.0.0", limited(9))
	want := s.WriteMarked(files{"main.tf": call("old", "acme/pool/aws", `version = "1.0.0"`, tooLarge) +
		call("new", "acme/pool/aws", `version = "2.0.0"`, "size = 7")})
	s.audit().WantFindings(want)
	for _, damage := range []func(){
		func() {
			files{"override.tf": `variable "size" { type = bool }`}.WriteTo(t, filepath.Dir(s.cached("*/main.tf")[0]))
		},
		func() { acctest.Must(t, os.Remove(s.cached("*/limit.txt")[0])) },
		func() { acctest.Must(t, os.Truncate(s.cached("*.json")[0], 20)) },
		func() { acctest.Must(t, os.Rename(s.cached("*.json")[0], s.cached("*.json")[1])) },
	} {
		damage()
		s.audit().WantFindings(want).Shows("Downloading")
		s.audit().WantFindings(want).Hides("Downloading")
	}

	s.Env["GUARD_CACHE_DIR"] = filepath.Join(s.Dir, "main.tf")
	s.audit().Fails("module-unavailable", "set GUARD_CACHE_DIR")
}

func TestDownloadsSurviveKillsAndRunsAtOnce(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		archive := s.hosts.Archive("pool.zip", limited(5))
		var waiting atomic.Int32
		answer := make(chan bool)
		slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			waiting.Add(1)
			select {
			case <-answer:
				http.Redirect(w, r, archive, http.StatusFound)
			case <-r.Context().Done():
			}
		}))
		defer slow.Close()
		s.cacheDir()
		s.Env["TMPDIR"] = t.TempDir()
		want := s.WriteMarked(files{"main.tf": call("pool", slow.URL+"/pool-1.0.0.zip", tooLarge)})
		start := func() *acctest.Running {
			before := waiting.Load()
			running := s.StartGuard("audit", "-download", "-format", "json")
			acctest.Eventually(t, "a request", func() bool { return waiting.Load() > before })
			return running
		}

		start().Interrupt().Fails("Interrupted")
		if left, _ := os.ReadDir(s.Env["TMPDIR"]); len(left) > 0 {
			t.Errorf("an interrupt has left %v", left)
		}
		killed := start()
		acctest.Must(t, syscall.Kill(killed.PID(), syscall.SIGKILL))
		killed.Wait()
		// This is what a kill leaves during the copy into the cache.
		files{"draft/main.tf": "variable {"}.WriteTo(t, filepath.Dir(s.cached("busy")[0]))

		runs := []*acctest.Running{start(), s.StartGuard("audit", "-download", "-format", "json")}
		close(answer)
		downloads := 0
		for _, running := range runs {
			downloads += running.Wait().WantFindings(want).Count("Downloading")
		}
		if left := s.cached("*"); downloads != 1 || len(left) != 2 {
			t.Errorf("%d downloads have left %q", downloads, left)
		}
	})
}

func TestTheCacheHasNoCredentials(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.hosts.Tag("pool", "v1.0.0", limited(5))
		archive := s.hosts.Archive("pool-1.0.0.zip", limited(5))
		s.hosts.Release("acme/signed/aws", "1.0.0", archive+"?signature=CANARY")
		want := s.WriteMarked(files{"main.tf": call("git", "git::https://deploy:CANARY@git.example.com/pool.git?ref=v1.0.0", tooLarge) +
			call("query", archive+"?token=CANARY", tooLarge) + call("registry", "acme/signed/aws", `version = "1.0.0"`, tooLarge) +
			call("user", strings.Replace(archive, "://", "://deploy:CANARY@", 1), tooLarge) +
			strings.Replace(call("gone", "git::https://deploy:CANARY@git.example.com/gone.git"), "{", "{ <error module-unavailable>", 1)})
		cache := s.cacheDir()
		s.audit().WantFindings(want).Hides("CANARY")
		s.Guard("audit", "-download", "-skip-uninstalled").Fails("1 module call that is not installed").Hides("CANARY")
		s.Guard("why", "-download", "module.gone.var.size").Fails("module.gone cannot be downloaded").Hides("CANARY")

		s.cached("*/main.tf")
		acctest.Must(t, filepath.WalkDir(cache, func(path string, _ fs.DirEntry, err error) error {
			if content, _ := os.ReadFile(path); strings.Contains(path+string(content), "CANARY") {
				t.Errorf("%s has a credential", path)
			}
			return err
		}))
	})
}

func TestDownloadedAndInstalledModulesAreAuditedAlike(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.release("faulty", "1.0.0", files{"main.tf": saying("local.absent") + badDefault})
		s.hosts.Tag("top", "v1.0.0", files{
			"modules/a/main.tf": call("b", "../b"),
			"modules/b/main.tf": call("faulty", "acme/faulty/aws", `version = "1.0.0"`),
		})
		s.Write("main.tf", call("top", gitHost+"top.git//modules/a?ref=v1.0.0"))
		report := func() string {
			return s.Guard("audit", "-download", "-format", "sarif").Fails(installed + "top.b.faulty/main.tf").Stdout
		}
		downloaded := report()
		s.audit("-write-baseline", "downloaded.json").OK()

		// The engines install no module with such a default, so it is put back afterwards.
		s.release("faulty", "1.0.0", says("valid"))
		s.Run("get").OK()
		s.Write(installed+"top.b.faulty/main.tf", saying("local.absent")+badDefault)
		if fromInit := report(); fromInit != downloaded {
			t.Errorf("installed:\n%s\ndownloaded:\n%s", fromInit, downloaded)
		}
		s.Guard("audit", "-write-baseline", "installed.json").OK()
		if s.Read("installed.json") != s.Read("downloaded.json") {
			t.Errorf("installed:\n%s\ndownloaded:\n%s", s.Read("installed.json"), s.Read("downloaded.json"))
		}

		// An installed module is used as it is, until its block asks for another.
		s.Write(installed+"top.b.faulty/main.tf", saying("1"))
		s.audit().OK()
		s.hosts.Tag("top", "v2.0.0", files{"modules/a/main.tf": badDefault})
		s.edit("main.tf", "v1.0.0", "v2.0.0")
		s.audit().WantFindings([]string{installed + "top/modules/a/main.tf:3 error invalid-value"})
	})
}

func TestAComputedSourceFollowsEachDeployment(t *testing.T) {
	s := onOneEngine(t)
	s.release("pool", "1.0.0", limited(5))
	s.release("pool", "2.0.0", limited(9))
	config := "variable \"release\" {}\n" + call("pool", "acme/pool/aws", "version = var.release", "size = 7")
	files{"main.tf": config, "new.tfvars": `release = "2.0.0"`, "old.tfvars": `release = "1.0.0"`}.WriteTo(t, s.Dir)
	s.Guard("audit", "-download").OK().Shows("in .:old.tfvars,", "Too large").Hides("new.tfvars", "not installed")
	s.Guard("audit", "-download", "-var-file", "old.tfvars").Fails("Too large")

	s.remove("new.tfvars")
	s.remove("old.tfvars")
	s.audit().Fails("not-installed", "is not known", `"uninstalled_modules": 1`)
	s.audit("-var", "release=newest").Fails("module-unavailable")
	s.edit("main.tf", `"release" {}`, `"release" { sensitive = true }`)
	s.audit("-var", "release=3.2.1").Fails("not-installed").Hides("3.2.1")
}

func TestAModuleThatCannotBeReadStopsNoOther(t *testing.T) {
	s := onOneEngine(t)
	s.hosts.Tag("loop", "v1.0.0", files{"main.tf": call("again", gitHost+"loop.git?ref=v1.0.0")})
	s.hosts.Tag("broken", "v1.0.0", files{"main.tf": "variable {"})
	s.hosts.Tag("pool", "v1.0.0", limited(5))
	folder := t.TempDir()
	limited(5).WriteTo(t, folder)
	s.Write("main.tf", call("loop", gitHost+"loop.git?ref=v1.0.0")+call("broken", gitHost+"broken.git")+
		call("absent", gitHost+"pool.git//absent")+call("folder", folder, "size = 7"))
	s.audit().Fails("calls a module that contains it", installed+"broken/main.tf", "0 folders that match absent", "Too large")
}

func TestDownloadsAreReadWhereverTheDataDirectoryIs(t *testing.T) {
	s := onOneEngine(t)
	s.hosts.Tag("pool", "v1.0.0", files{"real/main.tf": limited(5)["main.tf"], "real/limit.txt": "5", "link": "-> real"})
	want := s.WriteMarked(files{"main.tf": call("pool", gitHost+"pool.git//link?ref=v1.0.0", tooLarge)})
	elsewhere := t.TempDir()
	files{"modules/pool/link/main.tf": "# A failed init has left this."}.WriteTo(t, elsewhere)
	files{".terraform": "-> " + elsewhere}.WriteTo(t, s.Dir)
	s.audit().WantFindings(want)
	s.Env["TF_DATA_DIR"] = filepath.Join(elsewhere, "absent")
	s.audit().WantFindings(want)
}

func TestPatchesApplyToDownloadsInMemory(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s site) {
		s.cacheDir()
		s.hosts.Tag("app", "v1.0.0", files{"main.tf": saying("1")})
		s.Write("app.patch", "--- a/main.tf\n+++ b/main.tf\n@@ -1,3 +1,4 @@\n+variable \"added\" {}\n output \"says\" {\n   value = 1\n }\n")
		want := s.WriteMarked(files{"main.tf": acctest.RequiredProviders + `data "guard_patch" "app" { <warning not-installed>
  targets = ["module.patched"]
  diff    = file("${path.module}/app.patch")
}
` + call("patched", gitHost+"app.git?ref=v1.0.0", "added = 1") +
			call("plain", gitHost+"app.git?ref=v1.0.0", "added = 1 <error unknown-argument>")})
		s.audit().WantFindings(want)
		s.Guard("why", "-download", "module.patched.var.added").OK()
		s.audit().Hides("Downloading")

		s.edit("app.patch", "value = 1", "value = 2")
		if found := s.audit().Findings(); !slices.ContainsFunc(found, func(f acctest.Finding) bool { return f.Code == "patch-diff-refused" }) {
			t.Errorf("the diff is not refused: %v", found)
		}
	})
}

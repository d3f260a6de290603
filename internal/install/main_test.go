package install_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

type files = acctest.Files

const (
	lockFile  = "modules.lock.json"
	vendorDir = "modules.vendor"
	installed = ".terraform/modules/"
	enforced  = `data "guard_module_lock" "this" {}` + "\n"
	gitHost   = "git::https://git.example.com/"
)

// A site is a workspace and the hosts of its modules.
type site struct {
	*acctest.Workspace

	t     *testing.T
	hosts *acctest.ModuleHosts
}

func newSite(t *testing.T, engine string) site {
	return siteOf(t, acctest.NewOn(t, acctest.Pinned(t, engine), ""), acctest.NewModuleHosts(t))
}

func siteOf(t *testing.T, w *acctest.Workspace, hosts *acctest.ModuleHosts) site {
	w.ChooseEngine()
	return site{hosts.Serve(w), t, hosts}
}

func onBothEngines(t *testing.T, test func(t *testing.T, s site)) {
	t.Parallel()
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			test(t, newSite(t, engine))
		})
	}
}

// onOneEngine is for what is guard's own doing. It uses the engine that starts faster.
func onOneEngine(t *testing.T) site {
	t.Parallel()
	return newSite(t, acctest.ReferenceTofu)
}

func (s site) clone() site { return s.cloneFor(s.Engine) }

func (s site) cloneFor(engine acctest.Engine, options ...string) site {
	return siteOf(s.t, s.CloneFor(engine, options...), s.hosts)
}

func (s site) otherEngine() acctest.Engine {
	if s.Engine.Tofu {
		return acctest.Pinned(s.t, acctest.ReferenceTerraform)
	}
	return acctest.Pinned(s.t, acctest.ReferenceTofu)
}

// release publishes a version of acme/NAME/aws, from the repository of that name.
func (s site) release(name, version string, content files) (commit string) {
	s.hosts.Release("acme/"+name+"/aws", version, gitHost+name+".git?ref=v"+version)
	return s.hosts.Tag(name, "v"+version, content)
}

// lock makes the lock as a user without guard init would.
func (s site) lock() {
	s.t.Helper()
	s.Init().OK()
	s.Guard("lock").OK()
}

// plan runs no init first.
func (s site) plan(args ...string) acctest.Result {
	s.t.Helper()
	return s.Run(append([]string{"plan", "-no-color"}, args...)...)
}

func (s site) edit(name, from, to string) {
	s.t.Helper()
	if !strings.Contains(s.Read(name), from) {
		s.t.Fatalf("%s has no %s", name, from)
	}
	s.Write(name, strings.ReplaceAll(s.Read(name), from, to))
}

func (s site) remove(name string) { acctest.Must(s.t, os.RemoveAll(filepath.Join(s.Dir, name))) }

// only returns the one path that a glob matches.
func (s site) only(glob string) string {
	s.t.Helper()
	matches, err := fs.Glob(os.DirFS(s.Dir), glob)
	if err != nil || len(matches) != 1 {
		s.t.Fatalf("%s matches %q: %v", glob, matches, err)
	}
	return matches[0]
}

// committed returns all files of the root module but those that engines leave. A link is "-> target".
func (s site) committed() files {
	found := files{}
	acctest.Must(s.t, fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case name == ".terraform" || name == ".git":
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			target, _ := os.Readlink(filepath.Join(s.Dir, name))
			found[name] = "-> " + target
		case !entry.IsDir() && name != ".terraform.lock.hcl":
			found[name] = s.Read(name)
		}
		return err
	}))
	return found
}

func (s site) wantUnchanged(before files) {
	s.t.Helper()
	now := s.committed()
	all := maps.Clone(before)
	maps.Copy(all, now)
	for name := range all {
		if _, was := before[name]; !was || now[name] != before[name] {
			s.t.Errorf("%s has changed to %q", name, now[name])
		}
	}
}

func (s site) locked() map[string]struct{ Version, Commit string } {
	return acctest.Decode[struct {
		Modules map[string]struct{ Version, Commit string }
	}](s.t, s.Read(lockFile)).Modules
}

func call(name, source string, more ...string) string {
	return fmt.Sprintf("module %q {\n  source = %q\n%s\n}\n", name, source, strings.Join(more, "\n"))
}

// saying is a module whose output says is the expression.
func saying(expression string) string { return "output \"says\" {\n  value = " + expression + "\n}\n" }

func says(text string) files { return files{"main.tf": saying(fmt.Sprintf("%q", text))} }

// nested releases top, which calls middle, which calls leaf "~> 1.0", and writes a root module that calls top.
func (s site) nested() {
	s.release("leaf", "1.0.0", says("leaf 1.0.0"))
	s.release("middle", "1.0.0", files{"main.tf": call("leaf", "acme/leaf/aws", `version = "~> 1.0"`) + saying("module.leaf.says")})
	s.release("top", "1.0.0", files{
		"main.tf":       call("inner", "./inner") + saying("module.inner.says"),
		"inner/main.tf": call("middle", "acme/middle/aws") + saying("module.middle.says"),
	})
	s.Config(enforced + call("top", "acme/top/aws", `version = "1.0.0"`) + saying("module.top.says"))
}

const leaf = "module.top.module.inner.module.middle.module.leaf"

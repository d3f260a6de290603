package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// The package install has the cases. This takes each engine through the whole life of a lock.
func TestInitUpgradeAndVendor(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	const labels = "git@git.example.com:acme/labels.git?ref=v1&depth=1"
	release := func(version, resource string) {
		hosts.Tag("acme/network", version, acctest.Files{
			"modules/net/main.tf":   call("labels", labels) + call("inner", "../inner") + `output "team" { value = module.labels.team }`,
			"modules/inner/main.tf": `resource "terraform_data" "` + resource + `" {}`,
		})
		hosts.Release("acme/network/aws", version, repository+"//modules?ref="+version)
	}
	hosts.Tag("acme/labels", "v1", acctest.Files{"main.tf": `output "team" { value = "locked" }`})
	release("1.0.0", "a")
	start := func(w *acctest.Workspace) *acctest.Workspace {
		w.ChooseEngine()
		return hosts.Serve(w)
	}
	w := start(acctest.New(t, call("net", "acme/network/aws//net")+`
variable "text" {}
output "team" { value = module.net.team }
data "guard_module_lock" "this" {}
data "guard_patch" "this" {
  targets = ["module.net.module.inner.terraform_data.*"]
  set     = { input = var.text }
}`))
	const text = "-var=text=patched"
	plan := func() acctest.Result { return w.Run("plan", "-no-color", text).OK().Shows(`input = "patched"`) }
	w.Guard("init", "-upgrade", text).OK().Shows("Created the module lock")

	release("1.1.0", "b")
	hosts.Tag("acme/labels", "v1", acctest.Files{"main.tf": `output "team" { value = "moved" }`})
	w = start(w.CloneFor(w.Engine))
	w.Guard("init", text).OK()
	plan().Shows(`team = "locked"`, "terraform_data.a")

	// From here on, what init left tells which engine it is.
	delete(w.Env, "GUARD_ENGINE")
	w.Guard("vendor").OK()
	w.Guard("upgrade", text).OK().Shows("module.inner.terraform_data.a was removed", "module.labels changes in content")
	plan().Shows(`team = "moved"`, "terraform_data.b")

	hosts.DeleteRepositories()
	acctest.Must(t, os.RemoveAll(filepath.Join(w.Dir, ".terraform")))
	w.Guard("init", text).OK().Hides("Downloading")
	plan().Shows(`team = "moved"`)
	w.Lifecycle(text)
}

func TestDiffOfTwoFolders(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	acctest.Files{
		"m/old/main.tf": `variable "size" { default = 1 }`, "m/soft/main.tf": `variable "size" { default = 2 }`,
		"m/hard/main.tf": `variable "size" {}`,
	}.WriteTo(t, w.Dir)
	w.Guard("diff", "-check", "m/old", "m/old").OK().Shows("No variable, output, resource or requirement")
	w.Guard("diff", "-check", "m/old", "m/soft").OK().Shows("Found 1 change, 0 of them breaking")
	w.Guard("diff", "m/old", "m/hard").OK().Shows(`Warning: Variable "size" is now required`)
	w.Guard("diff", "-chdir=m", "old", "hard", "-check", "-format=github").Fails("::error file=m/hard/main.tf,line=1")
	w.Guard("diff", "m/old", "absent").Fails("absent is not a folder")
	if result := w.Guard("diff", "m/old"); result.Code != 2 {
		t.Errorf("exit code %d for:\n%s", result.Code, result.Output)
	}
}
